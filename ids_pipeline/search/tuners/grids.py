"""Grid search, plain and by successive halving."""

import math

import numpy as np

from ids_pipeline.models.space import Params
from ids_pipeline.search.sampling import cap_for, training_rows
from ids_pipeline.search.trial import Trial
from ids_pipeline.search.tuners.problem import BATCH, Problem
from ids_pipeline.search.validation import Fidelity

MOST_POINTS = 10_000
MOST_HALVED = 243
"""The candidates of `halving-grid` under a budget in seconds."""
LEAST_ROWS = 500


def grid(problem: Problem) -> None:
    _in_batches(problem, _points(problem, MOST_POINTS), problem.fidelity, counted=True)


def halving_grid(problem: Problem) -> None:
    """Jamieson and Talwalkar (2016). A budget in trials counts the candidates, however many rounds they last.

    Departures: the early rounds use one fold, and their samples thin only the large classes.
    """
    candidates, factor = _points(problem, MOST_HALVED), problem.settings.factor
    rounds = next(count for count in range(len(candidates)) if factor ** (count + 1) >= len(candidates))
    rows = training_rows(problem.folds, problem.fidelity.rows_per_class)
    for left in range(rounds, 0, -1):
        fidelity = Fidelity(cap_for(problem.folds, max(rows / factor**left, min(LEAST_ROWS, rows - 1))), folds=1)
        with problem.driver.allowance.portion(seconds=1 / (left + 1)):
            trials = _in_batches(problem, candidates, fidelity, counted=left == rounds)
        ranked = [trial.recipe.params for trial in sorted(trials, key=lambda trial: trial.loss)] or candidates
        candidates = ranked[: math.ceil(len(ranked) / factor)]
    _in_batches(problem, candidates, problem.fidelity, counted=rounds == 0)


def _points(problem: Problem, most_under_seconds: int) -> list[Params]:
    left = problem.driver.allowance.trials_left
    most = int(left) if math.isfinite(left) else most_under_seconds
    return problem.space.grid(problem.settings.steps, most, np.random.default_rng(problem.start.seed))


def _in_batches(problem: Problem, points: list[Params], fidelity: Fidelity, *, counted: bool) -> list[Trial]:
    trials: list[Trial] = []
    for start in range(0, len(points), BATCH):
        trials += problem.evaluate(points[start : start + BATCH], fidelity, counted=counted)
        if len(trials) < start + BATCH:
            break
    return trials
