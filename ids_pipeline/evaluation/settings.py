"""The `evaluation` section of an experiment."""

from typing import Annotated

from pydantic import Field

from ids_pipeline.settings import Settings, Texts, one_of


class EvaluationSettings(Settings):
    baselines: tuple[Annotated[str, one_of(("all-features", "random-search"))], ...] = ()
    """Compare each cell with `all-features`, `random-search` or both. Each costs a run, unless the grid has it."""
    prevalence: float = Field(0.01, gt=0, lt=1)
    """The share of attacks among your network's flows, at which precision and alerts per million are stated."""
    leave_one_out: bool = False
    """Run the pipeline without each attack in turn, and measure recall on it. Needs `false_alarms`."""
    transfer: Texts = ()
    """Other labelled data sets with the same columns to evaluate the detector on, each a file, folder or glob."""
