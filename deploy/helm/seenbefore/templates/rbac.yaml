apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "seenbefore.labels" . | nindent 4 }}
{{- if .Values.collector.enabled }}
{{- $name := printf "%s-%s-collector" .Release.Namespace .Release.Name }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels: {{- include "seenbefore.labels" . | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [pods], verbs: [get, list]}
  - {apiGroups: [""], resources: [pods/log, nodes], verbs: [get]}
  - {apiGroups: [""], resources: [events], verbs: [list]}
  - {apiGroups: [apps], resources: [deployments, statefulsets, daemonsets], verbs: [get]}
  - {apiGroups: [apps], resources: [replicasets], verbs: [list]}
  - {apiGroups: [batch], resources: [jobs], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels: {{- include "seenbefore.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ .Release.Name }}, namespace: {{ .Release.Namespace }}}
{{- end }}
