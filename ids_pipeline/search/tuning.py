"""Tuning: from untuned recipes to the one that the final model is fitted with."""

import json
import math
from dataclasses import dataclass
from pathlib import Path

from ids_pipeline.flows.folds import Folds
from ids_pipeline.models.families import FAMILIES
from ids_pipeline.models.recipe import Recipe
from ids_pipeline.models.space import whole
from ids_pipeline.search.allowance import Allowance
from ids_pipeline.search.confirming import SEARCH_SHARE, confirmed
from ids_pipeline.search.context import Context
from ids_pipeline.search.driver import Driver
from ids_pipeline.search.fidelity import MOST_ROWS, affordable_cap, trial_seconds, untimed_rows
from ids_pipeline.search.methods import TUNERS
from ids_pipeline.search.sampling import thinned, training_rows
from ids_pipeline.search.settings import TunerSettings
from ids_pipeline.search.space import Space
from ids_pipeline.search.study import StudyFile
from ids_pipeline.search.trial import Predictions, Terms, Trial
from ids_pipeline.search.tuners.problem import Problem
from ids_pipeline.search.validation import Fidelity
from ids_pipeline.search.verdict import Verdict, decide


@dataclass(frozen=True)
class Tuned:
    recipe: Recipe
    """The winner's, with what early stopping settled on."""
    verdict: Verdict
    trials: list[Trial]
    predictions: Predictions
    study: Path

    def rows(self) -> list[dict[str, object]]:
        return [
            trial.row()
            | {
                "family": trial.recipe.family,
                "params": json.dumps(FAMILIES[trial.recipe.family].defaults | trial.recipe.params),
                "fold_values": list(trial.outcome.fold_values),
                "winner": trial is self.verdict.winner,
                "reason": self.verdict.reason if trial is self.verdict.winner else None,
            }
            for trial in self.trials
        ]


def tune(context: Context, starts: list[Recipe], settings: TunerSettings, allowance: Allowance) -> Tuned:
    """`starts` holds one recipe for each family, with only the parameters that are fixed."""
    timed = settings.rows is None and math.isfinite(allowance.seconds_left)
    folds = thinned(context.folds, settings.rows or (MOST_ROWS if timed else untimed_rows(context.folds)))
    spaces = {start.family: _space(start, settings) for start in starts}
    driver = context.driver(folds, allowance, "trials", lambda trial: study.add(trial))
    fidelity = Fidelity(_cap(driver, folds, starts, settings) if timed else None, settings.folds)
    path = context.scratch / "study.log"
    study = StudyFile(path, spaces, fidelity)
    confirm = timed and fidelity.rows_per_class is not None
    with allowance.portion(seconds=SEARCH_SHARE if confirm else 1):
        defaults = driver.evaluate(starts, Terms(fidelity, insist=True))
        for place, start in enumerate(starts):
            share, space = 1 / (len(starts) - place), spaces[start.family]
            with allowance.portion(seconds=share, trials=share):
                if space and not allowance.spent:
                    TUNERS[settings.method].load()(Problem(driver, folds, start, space, fidelity, settings))
    verdict = decide(driver.completed(fidelity), defaults, guard=settings.guard)
    verdict = confirmed(verdict, defaults, driver, folds, guard=settings.guard) if confirm else verdict
    rows_per_class = verdict.winner.request.terms.fidelity.rows_per_class
    sample_share = training_rows(folds, rows_per_class) / training_rows(context.folds)
    recipe = _settled(verdict.winner, starts, sample_share)
    return Tuned(recipe, verdict, driver.history, driver.predictions(verdict.winner), path)


def _space(start: Recipe, settings: TunerSettings) -> Space:
    dimensions = settings.space.get(start.family, FAMILIES[start.family].space)
    return Space({name: each for name, each in sorted(dimensions.items()) if name not in start.params})


def _cap(driver: Driver, folds: Folds, starts: list[Recipe], settings: TunerSettings) -> int | None:
    seconds = trial_seconds(driver.allowance.whole.seconds * SEARCH_SHARE)
    return affordable_cap(driver, folds, starts, seconds / min(settings.folds or math.inf, folds.header.count))


def _settled(winner: Trial, starts: list[Recipe], sample_share: float) -> Recipe:
    """Early stopping ends sooner on a sample than all rows call for, so a boosted model gets more rounds."""
    recipe, settled = winner.recipe, dict(winner.outcome.settled)
    if "rounds" in settled:
        allowed = whole(FAMILIES[recipe.family].defaults | recipe.params, "rounds")
        settled["rounds"] = min(round(settled["rounds"] * min(sample_share**-0.25, 2)), allowed)
    fixed = next(start.params for start in starts if start.family == recipe.family)
    return recipe.model_copy(update={"params": recipe.params | settled | fixed})
