"""The steps of the pipeline, free of Dagster: what each reads, and what it stores."""
