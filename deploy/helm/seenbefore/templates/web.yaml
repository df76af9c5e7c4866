{{ include "seenbefore.deployment" (list . "web" 1) }}
      initContainers:
        - name: migrate
          command: [seenbefore, migrate]
          {{- include "seenbefore.container" . | nindent 10 }}
        {{- if include "seenbefore.configuration" . }}
        - name: apply
          command: [seenbefore, apply, /etc/seenbefore/seenbefore.yml]
          {{- include "seenbefore.container" . | nindent 10 }}
        {{- end }}
      containers:
        - name: web
          command: [seenbefore, serve, --host, 0.0.0.0{{ if .Values.workers.enabled }}, --web-only{{ end }}]
          {{- include "seenbefore.container" . | nindent 10 }}
          ports: [{name: http, containerPort: 8000}]
          startupProbe: {tcpSocket: {port: http}, periodSeconds: 2, failureThreshold: 150}
          readinessProbe: {httpGet: {path: /healthz, port: http}, timeoutSeconds: 8}
          # Not /healthz: a restart does not mend a database that is down.
          livenessProbe: {tcpSocket: {port: http}, periodSeconds: 30, timeoutSeconds: 8}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "seenbefore.labels" . | nindent 4 }}
spec:
  selector: {{- include "seenbefore.labels" . | nindent 4 }}
    app.kubernetes.io/component: web
  ports: [{name: http, port: 8000, targetPort: http}]
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "seenbefore.labels" . | nindent 4 }}
data:
  seenbefore.yml: {{ include "seenbefore.configuration" . | quote }}
{{- if not .Values.workers.enabled }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "seenbefore.labels" . | nindent 4 }}
  annotations:
    # It holds everything, so it outlasts `helm uninstall`.
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: {{ .Values.persistence.size }}}}
  {{- with .Values.persistence.storageClass }}
  storageClassName: {{ . | quote }}
  {{- end }}
{{- end }}
{{- if .Values.ingress.enabled }}
{{- $host := (urlParse .Values.baseUrl).hostname }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "seenbefore.labels" . | nindent 4 }}
  annotations: {{ toJson .Values.ingress.annotations }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ . | quote }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls: [{hosts: [{{ $host | quote }}], secretName: {{ . | quote }}}]
  {{- end }}
  rules:
    - host: {{ $host | quote }}
      http:
        paths:
          - {path: /, pathType: Prefix, backend: {service: {name: {{ .Release.Name }}, port: {name: http}}}}
{{- end }}
