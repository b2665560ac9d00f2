telemetry:
  enabled: false

# Each run uses every core, so runs that the UI, schedules and sensors request take turns.
concurrency:
  runs:
    max_concurrent_runs: 1

# Without this, a run whose process was killed would hold its turn for ever.
run_monitoring:
  enabled: true
