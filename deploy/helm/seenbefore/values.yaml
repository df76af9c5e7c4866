# Required. No image is published: build the Dockerfile and push it to a registry of yours.
image: ""
imagePullSecrets: []

# The address that people open. The default suits `kubectl port-forward`.
baseUrl: http://127.0.0.1:8000

# Further settings (docs/settings.md), such as SEENBEFORE_MAIL_FROM.
env: {}
# A Secret whose keys become environment variables: settings, and the tokens behind `env:NAME`.
existingSecret: ""

# Applied at every start, in the format of `seenbefore apply`.
configuration: {}

collector:
  # Reads this cluster's pods, pod logs, events and nodes for alerts, and nothing else.
  enabled: true
  # Such as cluster=prod-eu, if alerts of other clusters arrive here too.
  matchers: ""

# The volume of the single pod. Use a block volume: SQLite does not work over NFS.
persistence:
  size: 10Gi
  storageClass: ""

# Web, workers and beat apart, with no volume. `existingSecret` must then hold DATABASE_URL, REDIS_URL
# and SEENBEFORE_SECRET_KEY.
workers:
  enabled: false
  # Pods for each queue.
  replicas: {alerts: 1, bulk: 1, collect: 1, notify: 1, read: 1, sync: 1, uploads: 1}

ingress:
  # For the host of `baseUrl`.
  enabled: false
  className: ""
  annotations: {}
  tlsSecret: ""

# Of each pod.
resources:
  requests: {cpu: 100m, memory: 384Mi}
  limits: {memory: 1536Mi}
nodeSelector: {}
tolerations: []
