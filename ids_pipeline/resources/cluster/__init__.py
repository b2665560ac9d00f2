"""Work on an existing Dask cluster. Only an experiment that names a scheduler, and has work to do, imports this."""
