# Warnings, not pages: Seenbefore stands beside the paging path.
# Every web process reports the same figures, hence max().
groups:
  - name: seenbefore
    rules:
      - alert: SeenbeforeDown
        expr: absent(up{job="seenbefore"} == 1)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Seenbefore, or its database, does not answer.
          description: Run `seenbefore doctor`.

      - alert: SeenbeforeQueueSilent
        expr: max by (queue) (seenbefore_heartbeat_age_seconds) > 600
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: No worker takes the tasks of the queue {{ $labels.queue }}.
          description: If all queues are silent, look at beat and Redis. Run `seenbefore doctor`.

      - alert: SeenbeforeAlertsWaiting
        expr: max(seenbefore_oldest_pending_alert_age_seconds) > 120
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: An alert has waited {{ $value | humanizeDuration }} for its verdict.
          description: Look at the workers of the queues alerts and bulk.

      - alert: SeenbeforeMatchingSlow
        expr: max(seenbefore_match_latency_seconds{quantile="0.5"}) > 30
        for: 20m
        labels: {severity: warning}
        annotations:
          summary: Half of the alerts wait over {{ $value | humanizeDuration }} for their verdict.
          description: Add workers to the queues alerts and bulk.

      - alert: SeenbeforeSyncFailing
        expr: max by (source) (seenbefore_sync_failing) == 1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: The source {{ $labels.source }} cannot be synced.
          description: The Sources page says why.

      - alert: SeenbeforeSyncStale
        expr: max by (source) (seenbefore_sync_age_seconds - 2 * seenbefore_sync_interval_seconds) > 6 * 3600
        labels: {severity: warning}
        annotations:
          summary: The source {{ $labels.source }} is hours behind.
          description: Look at the Sources page, and at the workers of the queue sync.

      - alert: SeenbeforeCollectorFailing
        expr: max by (collector) (seenbefore_collector_failing) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: The collector {{ $labels.collector }} could not read the last alert's logs.
          description: Its page, under Collectors, says why.

      - alert: SeenbeforeDeliveriesFailed
        expr: max by (destination) (seenbefore_failed_deliveries) > 0
        labels: {severity: warning}
        annotations:
          summary: Messages to {{ $labels.destination }} have failed.
          description: Its page, under Destinations, says why.

      - alert: SeenbeforeDeliveriesWaiting
        expr: max(seenbefore_oldest_pending_delivery_age_seconds) > 900
        labels: {severity: warning}
        annotations:
          summary: A message has waited {{ $value | humanizeDuration }} to be sent.
          description: Look at the Destinations page, and at the workers of the queue notify.
