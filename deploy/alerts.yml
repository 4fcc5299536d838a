# Prometheus rules for replicas that are scraped one by one, as the job "tangguh".
# docs/operations.md says what to do on each. Test them with: promtool test rules deploy/alerts.test.yml
groups:
  - name: tangguh
    rules:
      - alert: TangguhDown
        expr: absent(up{job="tangguh"} == 1)
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: 'No replica answers, so senders are being turned away'

      - alert: TangguhReplicaDown
        expr: up{job="tangguh"} == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'Replica {{ $labels.instance }} does not answer'

      - alert: TangguhDatabaseAway
        expr: webhook_database_up == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: 'Replica {{ $labels.instance }} cannot reach the database'

      - alert: TangguhClockSkewed
        expr: abs(webhook_clock_skew_seconds) > 5
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "The clock of replica {{ $labels.instance }} differs from the database's"

      - alert: TangguhRefusingEvents
        expr: sum by (reason) (rate(webhook_requests_total{reason=~"unavailable|overloaded|internal_error"}[5m])) > 0
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: 'Senders keep getting 503 ({{ $labels.reason }})'

      - alert: TangguhSignaturesFailing
        expr: |
          sum by (source) (increase(webhook_requests_total{reason=~"invalid_signature|stale_timestamp"}[30m])) > 3
          unless sum by (source) (increase(webhook_requests_total{reason=~"queued|duplicate|ignored|quarantined"}[30m])) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: 'Every request to {{ $labels.source }} fails its signature or time check'

      - alert: TangguhSourceSilent
        expr: time() - max by (source) (webhook_last_event_timestamp_seconds) > 24 * 3600
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.source }} has sent nothing for a day'

      - alert: TangguhProjectionBehind
        expr: max(webhook_backlog_age_seconds{backlog="events"}) > 60
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: 'Stored events wait over a minute to be projected'

      - alert: TangguhProjectionStalled
        expr: max by (cause) (webhook_projection_stall_seconds{cause!="slow"}) > 30
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: 'Projection stands still ({{ $labels.cause }}); the overview names what holds it'

      - alert: TangguhEventsNeedReplay
        expr: max by (status) (webhook_events{status=~"failed|quarantined"}) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: '{{ $value }} events are {{ $labels.status }}'

      - alert: TangguhDeliveriesBehind
        expr: max(webhook_backlog_age_seconds{backlog="deliveries"}) > 300
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'Deliveries that are due wait over five minutes'

      - alert: TangguhDeliveriesFailing
        expr: |
          sum(rate(webhook_delivery_attempts_total{result!="delivered"}[30m]))
          / sum(rate(webhook_delivery_attempts_total[30m])) > 0.5
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'Most delivery attempts fail'

      - alert: TangguhDeliveriesDead
        expr: |
          max(webhook_deliveries{status="dead"}) > max(min_over_time(webhook_deliveries{status="dead"}[6h]))
        labels: { severity: warning }
        annotations:
          summary: 'Deliveries have been given up in the last six hours'

      - alert: TangguhLookupsBehind
        expr: max(webhook_backlog_age_seconds{backlog="lookups"}) > 900
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'A lookup has had no answer for a quarter of an hour'
