{{- define "seenbefore.labels" -}}
app.kubernetes.io/name: seenbefore
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end }}

{{- define "seenbefore.configuration" -}}
{{- $configuration := deepCopy .Values.configuration }}
{{- if .Values.collector.enabled }}
{{- $cluster := dict "name" "This cluster" "kind" "kubernetes" "matchers" .Values.collector.matchers }}
{{- $_ := set $configuration "collectors" (prepend ($configuration.collectors | default list) $cluster) }}
{{- end }}
{{- if $configuration }}{{ toYaml $configuration }}{{ end }}
{{- end }}

{{/* What every container has, besides its name and command. */}}
{{- define "seenbefore.container" -}}
{{- $service := printf "%s.%s" .Release.Name .Release.Namespace }}
{{- $hosts := printf "%s,%s,%s.svc,%s.svc.cluster.local" .Release.Name $service $service $service }}
{{- $defaults := dict "SEENBEFORE_BASE_URL" .Values.baseUrl "SEENBEFORE_LOG_FORMAT" "json" }}
{{- $env := merge (deepCopy .Values.env) $defaults }}
{{- $_ := set $env "SEENBEFORE_ALLOWED_HOSTS" (list $hosts $env.SEENBEFORE_ALLOWED_HOSTS | compact | join ",") -}}
image: {{ required "Set `image`: build the Dockerfile and push it to a registry of yours." .Values.image | quote }}
env:
  {{- range $name, $value := $env }}
  - {name: {{ $name | quote }}, value: {{ toString $value | quote }}}
  {{- end }}
{{- if .Values.workers.enabled }}
  {{- $secret := required "`workers.enabled` needs `existingSecret`." .Values.existingSecret }}
  {{- /* Named one by one, so that a pod refuses to start rather than fall back on a database of its own. */}}
  {{- range list "DATABASE_URL" "REDIS_URL" "SEENBEFORE_SECRET_KEY" }}
  - {name: {{ . }}, valueFrom: {secretKeyRef: {name: {{ $secret | quote }}, key: {{ . }}}}}
  {{- end }}
{{- end }}
{{- with .Values.existingSecret }}
envFrom:
  - secretRef: {name: {{ . | quote }}}
{{- end }}
resources: {{ toJson .Values.resources }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
volumeMounts:
  - {name: data, mountPath: /data}
  - {name: tmp, mountPath: /tmp}
  - {name: configuration, mountPath: /etc/seenbefore, readOnly: true}
{{- end }}

{{/* A Deployment, up to its containers. Takes the chart's context, a component and its replicas. */}}
{{- define "seenbefore.deployment" -}}
{{- $component := index . 1 }}
{{- $replicas := index . 2 }}
{{- with index . 0 -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}{{ if ne $component "web" }}-{{ $component }}{{ end }}
  labels: {{- include "seenbefore.labels" . | nindent 4 }}
spec:
  replicas: {{ $replicas }}
  # One pod holds the volume, one beat may run, and old code must not meet a newer database.
  strategy: {type: Recreate}
  selector:
    matchLabels: {{- include "seenbefore.labels" . | nindent 6 }}
      app.kubernetes.io/component: {{ $component }}
  template:
    metadata:
      labels: {{- include "seenbefore.labels" . | nindent 8 }}
        app.kubernetes.io/component: {{ $component }}
      annotations:
        checksum/configuration: {{ include "seenbefore.configuration" . | sha256sum }}
    spec:
      serviceAccountName: {{ .Release.Name }}
      # The web pod needs the token to test the collector.
      automountServiceAccountToken: {{ and .Values.collector.enabled (has $component (list "web" "collect")) }}
      enableServiceLinks: false
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      volumes:
        - name: data
          {{- if .Values.workers.enabled }}
          emptyDir: {}
          {{- else }}
          persistentVolumeClaim: {claimName: {{ .Release.Name }}}
          {{- end }}
        - {name: tmp, emptyDir: {}}
        - {name: configuration, configMap: {name: {{ .Release.Name }}}}
{{- end }}
{{- end }}
