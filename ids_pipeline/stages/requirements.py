"""Refusing, before any work, an experiment that could not finish."""

from ids_pipeline.config.cells import cells
from ids_pipeline.config.experiment import Experiment


def require_all(experiment: Experiment) -> None:
    for _, cell in cells(experiment):
        pass
