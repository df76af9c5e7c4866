# Values for the chart kube-prometheus-stack, for a release named seenbefore in the namespace seenbefore.
# Helm replaces lists, so merge `routes` and `receivers` with yours by hand.
alertmanager:
  alertmanagerSpec:
    secrets: [seenbefore-token]
  config:
    route:
      receiver: "null"  # yours
      routes:
        - receiver: seenbefore  # first, so that it gets every alert
          continue: true
          group_by: [alertname]
          group_wait: 5s
          group_interval: 1m
          repeat_interval: 1h
        - receiver: "null"  # your routes
          matchers: ['alertname = "Watchdog"']
        - {}  # last: without it, the root receiver would get nothing
    receivers:
      - name: "null"
      - name: seenbefore
        webhook_configs:
          - url: http://seenbefore.seenbefore.svc:8000/api/v1/webhooks/alertmanager
            http_config:
              follow_redirects: false
              authorization:
                credentials_file: /etc/alertmanager/secrets/seenbefore-token/token
