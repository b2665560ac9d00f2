"""What a tuner works on, and the tuners that need nothing more."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ids_pipeline.flows.folds import Folds
from ids_pipeline.models.recipe import Recipe
from ids_pipeline.models.space import Params
from ids_pipeline.search.driver import Driver
from ids_pipeline.search.optimisers.contract import Optimiser, minimise
from ids_pipeline.search.settings import TunerSettings
from ids_pipeline.search.space import Space
from ids_pipeline.search.trial import Terms, Trial
from ids_pipeline.search.validation import Fidelity

BATCH = 4
"""Proposals at a time. It is the same on any number of workers, and so are the trials."""


@dataclass(frozen=True)
class Problem:
    """One family's parameters. Its defaults have been scored."""

    driver: Driver
    folds: Folds
    start: Recipe
    space: Space
    fidelity: Fidelity
    settings: TunerSettings

    @property
    def trials(self) -> list[Trial]:
        return [trial for trial in self.driver.history if trial.recipe.family == self.start.family]

    def evaluate(
        self, batch: Sequence[Params], fidelity: Fidelity | None = None, *, counted: bool = True
    ) -> list[Trial]:
        recipes = [self.start.model_copy(update={"params": params | self.start.params}) for params in batch]
        terms = Terms(fidelity or self.fidelity, prune=self.settings.prune)
        return self.driver.evaluate(recipes, terms, counted=counted)


def untuned(problem: Problem) -> None:
    """The defaults are the only trial."""


def by_optimiser(problem: Problem, name: str | None = None) -> None:
    def losses(points: np.ndarray) -> list[float]:
        batches = (points[start : start + BATCH] for start in range(0, len(points), BATCH))
        return [trial.loss for batch in batches for trial in problem.evaluate([space.at(point) for point in batch])]

    space, settings = problem.space, problem.settings
    optimiser = Optimiser(name or settings.method, len(space), settings.population, problem.start.seed, space.at)
    minimise(optimiser, losses, problem.driver.allowance, lambda: problem.driver.done)
