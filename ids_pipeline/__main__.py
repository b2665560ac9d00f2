"""`python -m ids_pipeline` is the command."""

from ids_pipeline.cli import main

main()
