# Each case gives series by the minute, and the alerts that fire at a given time: those and no others.
rule_files: [alerts.yml]

tests:
  - name: a healthy service, with a restart, a failover, forgeries and old dead deliveries
    interval: 1m
    input_series:
      - { series: 'up{job="tangguh",instance="a"}', values: 1x10 0x2 1x50 }
      - { series: 'up{job="tangguh",instance="b"}', values: 1x64 }
      - { series: webhook_database_up, values: 1x20 0 1x42 }
      - { series: webhook_clock_skew_seconds, values: 0.2x30 40x2 -3x30 }
      - { series: 'webhook_requests_total{source="s",reason="unavailable"}', values: 0x20 90x43 }
      - { series: 'webhook_requests_total{source="s",reason="queued"}', values: 0+1x64 }
      - { series: 'webhook_requests_total{source="s",reason="invalid_signature"}', values: 0+99x64 }
      - { series: 'webhook_last_event_timestamp_seconds{source="s"}', values: 0+60x64 }
      - { series: 'webhook_backlog_age_seconds{backlog="events"}', values: 0x20 70 0x42 }
      - { series: 'webhook_backlog_age_seconds{backlog="deliveries"}', values: 100x64 }
      - { series: 'webhook_backlog_age_seconds{backlog="lookups"}', values: 400x64 }
      - { series: 'webhook_events{status="failed"}', values: 0x64 }
      - { series: 'webhook_events{status="stale"}', values: 0+1x64 }
      - { series: 'webhook_deliveries{status="dead"}', values: 7x64 }
      - { series: 'webhook_delivery_attempts_total{result="delivered"}', values: 0+9x64 }
      - { series: 'webhook_delivery_attempts_total{result="retrying"}', values: 0+1x64 }
    promql_expr_test:
      - { expr: 'count_over_time(ALERTS{alertstate="firing"}[1h])', eval_time: 1h, exp_samples: [] }

  - name: no replica is left
    interval: 1m
    input_series:
      - { series: 'up{job="tangguh",instance="a"}', values: 1 0x10 }
    promql_expr_test:
      - expr: &firing count without (alertstate, severity, job) (ALERTS{alertstate="firing"})
        eval_time: 7m
        exp_samples:
          - { labels: '{alertname="TangguhDown"}', value: 1 }
          - { labels: '{alertname="TangguhReplicaDown",instance="a"}', value: 1 }

  - name: the database is away
    interval: 1m
    input_series:
      - &up { series: 'up{job="tangguh",instance="a"}', values: 1x1500 }
      - { series: 'webhook_database_up{instance="a"}', values: 1 0x20 }
      - { series: 'webhook_requests_total{source="s",reason="unavailable"}', values: 0+5x20 }
    promql_expr_test:
      - expr: *firing
        eval_time: 15m
        exp_samples:
          - { labels: '{alertname="TangguhDatabaseAway",instance="a"}', value: 1 }
          - { labels: '{alertname="TangguhRefusingEvents",reason="unavailable"}', value: 1 }

  - name: one replica's clock is ahead, and one's is behind
    interval: 1m
    input_series:
      - *up
      - { series: 'webhook_clock_skew_seconds{instance="a"}', values: 0x10 }
      - { series: 'webhook_clock_skew_seconds{instance="b"}', values: 0 30x10 }
      - { series: 'webhook_clock_skew_seconds{instance="c"}', values: 0 -25200x10 }
    promql_expr_test:
      - expr: *firing
        eval_time: 7m
        exp_samples:
          - { labels: '{alertname="TangguhClockSkewed",instance="b"}', value: 1 }
          - { labels: '{alertname="TangguhClockSkewed",instance="c"}', value: 1 }

  - name: a secret is wrong, and a sender has stopped
    interval: 1m
    input_series:
      - *up
      - { series: 'webhook_requests_total{source="s",reason="queued"}', values: 5x1500 }
      - {
          series: 'webhook_requests_total{source="s",reason="invalid_signature"}',
          values: 0+1x1500,
        }
      - { series: 'webhook_last_event_timestamp_seconds{source="t"}', values: 0x1500 }
    promql_expr_test:
      - expr: *firing
        eval_time: 24h30m
        exp_samples:
          - { labels: '{alertname="TangguhSignaturesFailing",source="s"}', value: 1 }
          - { labels: '{alertname="TangguhSourceSilent",source="t"}', value: 1 }

  - name: work piles up
    interval: 1m
    input_series:
      - *up
      - { series: 'webhook_backlog_age_seconds{backlog="events"}', values: 0+60x30 }
      - { series: 'webhook_backlog_age_seconds{backlog="deliveries"}', values: 0+60x30 }
      - { series: 'webhook_backlog_age_seconds{backlog="lookups"}', values: 0+60x30 }
    promql_expr_test:
      - expr: *firing
        eval_time: 25m
        exp_samples:
          - { labels: '{alertname="TangguhProjectionBehind"}', value: 1 }
          - { labels: '{alertname="TangguhDeliveriesBehind"}', value: 1 }
          - { labels: '{alertname="TangguhLookupsBehind"}', value: 1 }

  - name: a row stays locked, while a large order is worked through
    interval: 1m
    input_series:
      - *up
      - { series: 'webhook_projection_stall_seconds{cause="locked"}', values: 0+60x5 }
      - { series: 'webhook_projection_stall_seconds{cause="slow"}', values: 0+60x5 }
      - { series: 'webhook_projection_stall_seconds{cause="table_locked"}', values: 0 40 0x4 }
    promql_expr_test:
      - expr: *firing
        eval_time: 2m
        exp_samples:
          - { labels: '{alertname="TangguhProjectionStalled",cause="locked"}', value: 1 }

  - name: an endpoint is broken
    interval: 1m
    input_series:
      - *up
      - { series: 'webhook_delivery_attempts_total{result="delivered"}', values: 0+1x30 }
      - { series: 'webhook_delivery_attempts_total{result="retrying"}', values: 0+9x30 }
      - { series: 'webhook_deliveries{status="dead"}', values: 7x10 8x20 }
    promql_expr_test:
      - expr: *firing
        eval_time: 25m
        exp_samples:
          - { labels: '{alertname="TangguhDeliveriesFailing"}', value: 1 }
          - { labels: '{alertname="TangguhDeliveriesDead"}', value: 1 }

  - name: two replicas report the same quarantined events
    interval: 1m
    input_series:
      - { series: 'webhook_events{status="quarantined",instance="a"}', values: 3x10 }
      - { series: 'webhook_events{status="quarantined",instance="b"}', values: 3x10 }
    alert_rule_test:
      - alertname: TangguhEventsNeedReplay
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: warning, status: quarantined }
            exp_annotations: { summary: 3 events are quarantined }
