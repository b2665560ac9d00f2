"""What the stages that search have in common: their context, and their shares of the budget."""

from functools import partial
from typing import TYPE_CHECKING

from ids_pipeline.config.experiment import Experiment
from ids_pipeline.models.requirements import require_extra
from ids_pipeline.search import requirements
from ids_pipeline.stages.partition import folds
from ids_pipeline.stages.run import Cell
from ids_pipeline.stages.stage import Work

if TYPE_CHECKING:
    from ids_pipeline.flows.folds import Folds
    from ids_pipeline.search.backend import Backend
    from ids_pipeline.search.context import Context

SELECTION_SHARE = 0.5
SCREENING_SHARE = 0.3
"""The most of a budget in seconds that each may take. Tuning gets all that they leave."""


def require(experiment: Experiment) -> None:
    """Refuse a cell whose searches cannot run here. It is cheap, and reads no data."""
    if experiment.compute.scheduler:
        require_extra("distributed", "`compute.scheduler`")
    requirements.require(
        experiment.features, experiment.screening, experiment.model, experiment.tuner, experiment.device
    )


def share_of_seconds(experiment: Experiment, share: float) -> float | None:
    return experiment.budget.seconds and experiment.budget.seconds * share


def context(cell: Cell, work: Work) -> "Context":
    from ids_pipeline.search.context import Context

    experiment = cell.experiment
    return Context(
        folds(cell),
        work.scratch,
        experiment.metric,
        experiment.seed,
        cell.run.threads,
        experiment.device,
        work.progress,
        partial(_on_cluster, cell) if experiment.compute.scheduler else None,
    )


def _on_cluster(cell: Cell, sample: "Folds", metric: str) -> "Backend":
    from ids_pipeline.resources.cluster.backend import ClusterBackend

    return ClusterBackend(cell.run.cluster, sample, metric)
