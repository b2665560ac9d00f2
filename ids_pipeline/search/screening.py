"""Screening: racing untuned families on growing samples. Most are left behind before they cost much."""

import math

from ids_pipeline.models.recipe import Recipe
from ids_pipeline.search.allowance import Allowance
from ids_pipeline.search.context import Context
from ids_pipeline.search.driver import Driver
from ids_pipeline.search.sampling import cap_for, thinned, training_rows
from ids_pipeline.search.settings import ScreeningSettings
from ids_pipeline.search.trial import Terms, Trial
from ids_pipeline.search.validation import Fidelity

ROUNDS = (1 / 16, 1 / 4, 1)
"""Each round's share of the rows."""
THINNING = 4
"""One family in this many goes on to the next round."""
TIME_SHARE = 0.25
"""By default, one family may take this share of the screening's seconds in a round."""


def screen(
    context: Context, starts: list[Recipe], settings: ScreeningSettings, allowance: Allowance
) -> list[dict[str, object]]:
    """One row for each family, best first: by the last round that it finished, then by its score there."""
    folds = thinned(context.folds, settings.rows)
    driver, limit = (
        context.driver(folds, allowance, "screening"),
        settings.seconds or TIME_SHARE * allowance.whole.seconds,
    )
    caps = dict.fromkeys(cap_for(folds, training_rows(folds) * share) for share in ROUNDS)
    rounds, runners = [Fidelity(cap, folds=1) for cap in caps], starts
    for fidelity in rounds:
        trials = driver.evaluate(runners, Terms(fidelity, seconds=limit, figures=True))
        runners = _going_on(trials, limit, max(math.ceil(len(runners) / THINNING), settings.keep + 1))
    _need_a_finisher(driver, starts, rounds[0])
    ranked = sorted((_standing(start.family, driver.history, rounds) for start in starts), key=_rank)
    sizes = {number: training_rows(folds, each.rows_per_class) for number, each in enumerate(rounds, 1)}
    return [
        row | {"rank": rank, "kept": rank <= settings.keep and row["round"] > 0, "sample_rows": sizes.get(row["round"])}
        for rank, row in enumerate(ranked, 1)
    ]


def _going_on(trials: list[Trial], limit: float, count: int) -> list[Recipe]:
    """A fit that cannot be interrupted may pass its limit; its family then goes no further."""
    in_time = [trial for trial in trials if trial.complete and trial.outcome.seconds <= limit]
    return [trial.recipe for trial in sorted(in_time, key=lambda trial: trial.loss)[:count]]


def _need_a_finisher(driver: Driver, starts: list[Recipe], fidelity: Fidelity) -> None:
    """If time ran out on all of them, the first that works gets as long as it needs."""
    for start in starts:
        if not any(trial.complete for trial in driver.history):
            driver.evaluate([start], Terms(fidelity, insist=True, figures=True))
    driver.completed(fidelity)


def _standing(family: str, history: list[Trial], rounds: list[Fidelity]) -> dict:
    trials = [trial for trial in history if trial.recipe.family == family]
    error = trials[-1].outcome.error if trials else "out of time"
    row = {"family": family, "round": 0, "value": None, "error": error}
    for trial in filter(lambda trial: trial.complete, trials):
        outcome = trial.outcome
        row |= {
            "round": rounds.index(trial.request.terms.fidelity) + 1,
            "value": outcome.value,
            "seconds": outcome.seconds,
        }
        row |= outcome.figures
    return row


def _rank(row: dict) -> tuple[int, float]:
    return -row["round"], -(row["value"] or 0)
