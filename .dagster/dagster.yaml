telemetry:
  enabled: false

nux:
  enabled: false

# Each run uses every core, so runs that the UI, schedules and sensors request take turns.
concurrency:
  runs:
    max_concurrent_runs: 1

# Fails a run that never starts, which would hold its turn for ever.
run_monitoring:
  enabled: true
