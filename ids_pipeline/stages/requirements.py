"""Refusing, before any work, an experiment that could not finish."""

from ids_pipeline.config.cells import cells
from ids_pipeline.config.experiment import Experiment
from ids_pipeline.stages.searching import require


def require_all(experiment: Experiment) -> None:
    for _, cell in cells(experiment):
        require(cell)
