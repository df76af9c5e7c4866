{{- if .Values.workers.enabled }}
{{- range $queue, $replicas := .Values.workers.replicas }}
{{ include "seenbefore.deployment" (list $ $queue $replicas) }}
      containers:
        - name: worker
          command: [celery, -A, seenbefore, --quiet, worker, --queues, {{ $queue }}, --concurrency, "2", --prefetch-multiplier, "1"]
          {{- include "seenbefore.container" $ | nindent 10 }}
          livenessProbe:
            exec:
              command: [sh, -c, 'celery -A seenbefore inspect ping --timeout 10 --destination "celery@$HOSTNAME"']
            initialDelaySeconds: 60
            periodSeconds: 120
            timeoutSeconds: 60
---
{{- end }}
{{ include "seenbefore.deployment" (list . "beat" 1) }}
      containers:
        - name: beat
          command: [celery, -A, seenbefore, --quiet, beat]
          {{- include "seenbefore.container" . | nindent 10 }}
{{- end }}
