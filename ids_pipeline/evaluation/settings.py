"""The `evaluation` section of an experiment."""

from typing import Annotated

from ids_pipeline.settings import Settings, one_of


class EvaluationSettings(Settings):
    baselines: tuple[Annotated[str, one_of(("all-features", "random-search"))], ...] = ()
    """Compare each cell with `all-features`, `random-search` or both. Each costs a run, unless the grid has it."""
