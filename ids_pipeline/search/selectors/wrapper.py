"""Selection by an optimiser: explore subsets on a small sample, then confirm the finalists on a larger one."""

import math
from dataclasses import dataclass

import numpy as np

from ids_pipeline.models.recipe import Recipe
from ids_pipeline.search.allowance import Allowance
from ids_pipeline.search.driver import Driver
from ids_pipeline.search.optimisers.contract import Optimiser, minimise
from ids_pipeline.search.sampling import cap_for, evened, thinned
from ids_pipeline.search.selection import Choice, Selection
from ids_pipeline.search.settings import FeatureSettings
from ids_pipeline.search.trial import Terms, Trial
from ids_pipeline.search.validation import Fidelity

EXPLORING = 0.7
"""Its share of the seconds."""
EXPLORING_FOLDS = 1
FINALISTS = 6
CONFIRMING = Terms(Fidelity(folds=3))
CONFIRMING_GROWTH = 10


def by_optimiser(selection: Selection, settings: FeatureSettings) -> Choice:
    context, run = selection.context, len(selection.histories)
    seconds = selection.allowance.seconds_left / max(selection.searches - run, 1)
    folds = thinned(evened(context.folds), settings.rows * CONFIRMING_GROWTH)
    driver = context.driver(folds, Allowance(seconds, settings.proposals), f"selection-{run}")
    search = SubsetSearch(driver, context.recipe(settings.classifier, selection.names), settings)
    winner = search.confirm(search.explore(Fidelity(cap_for(folds, settings.rows), EXPLORING_FOLDS)))
    origin = {"search": run, "selector": settings.method, "target": selection.target}
    selection.histories.append([origin | search.row(trial, winner) for trial in driver.history])
    chosen = winner.recipe.features
    return {name: None if name in chosen else "not in the best subset" for name in selection.names}


@dataclass(frozen=True)
class SubsetSearch:
    driver: Driver
    start: Recipe
    """With every feature."""
    settings: FeatureSettings

    def explore(self, fidelity: Fidelity) -> list[Trial]:
        """The finalists, best first. The first subset is scored whatever the time."""

        def losses(points: np.ndarray) -> list[float]:
            recipes = [self.start.model_copy(update={"features": self.subset(point)}) for point in points]
            trials = self.driver.evaluate(recipes, Terms(fidelity))
            if (
                not any(trial.outcome.curve for trial in self.driver.history)
                and self.driver.allowance.seconds_left <= 0
            ):
                self.driver.evaluate(recipes[-1:], Terms(fidelity, insist=True))
            return [self.loss(trial) for trial in trials]

        settings, dimensions = self.settings, len(self.start.features)
        optimiser = Optimiser(settings.method, dimensions, settings.population, self.start.seed, self.subset)
        with self.driver.allowance.portion(seconds=EXPLORING):
            minimise(optimiser, losses, self.driver.allowance, lambda: self.driver.done)
        return sorted(self.driver.completed(fidelity), key=self.loss)[:FINALISTS]

    def confirm(self, finalists: list[Trial]) -> Trial:
        """The best on more rows and folds; the best explored, if there is no time for that."""
        trials = self.driver.evaluate([trial.recipe for trial in finalists], CONFIRMING, counted=False)
        return min([trial for trial in trials if trial.complete] or finalists, key=self.loss)

    def subset(self, point: np.ndarray) -> tuple[str, ...]:
        """The features whose coordinate is above a half: the highest `count` of them, and at least the highest."""
        size = min(max(np.count_nonzero(point > 0.5), 1), self.settings.count or len(point))
        return tuple(self.start.features[place] for place in np.sort(np.argsort(-point, kind="stable")[:size]))

    def loss(self, trial: Trial) -> float:
        return trial.loss + self.settings.penalty * len(trial.recipe.features) / len(self.start.features)

    def row(self, trial: Trial, winner: Trial) -> dict[str, object]:
        return trial.row() | {
            "phase": "confirm" if trial.request.terms == CONFIRMING else "explore",
            "features": list(trial.recipe.features),
            "loss": self.loss(trial) if math.isfinite(trial.loss) else None,
            "winner": trial is winner,
        }
