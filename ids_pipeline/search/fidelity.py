"""How many rows a tuner's fits can afford."""

import math

from ids_pipeline.flows.folds import Folds
from ids_pipeline.models.recipe import Recipe
from ids_pipeline.search.driver import Driver
from ids_pipeline.search.sampling import cap_for, training_rows
from ids_pipeline.search.trial import Terms
from ids_pipeline.search.validation import Fidelity

FIRST_ROWS, MOST_ROWS = 3000, 300_000
LEAST_GROWTH, MOST_GROWTH = 1.5, 8


def untimed_rows(folds: Folds) -> int:
    """Under a budget in trials, the size follows from the data alone."""
    return min(max(training_rows(folds) // 5, 4000), 50_000)


def trial_seconds(budget: float) -> float:
    """What one whole trial may take. More time buys both larger and more trials: 1.7 s of 5, 7.6 s of 60."""
    return min(0.65 * budget**0.6, budget / 2)


def affordable_cap(driver: Driver, folds: Folds, recipes: list[Recipe], fit_seconds: float) -> int | None:
    """Time one fold on growing samples. Time is taken to grow as fast as the rows, which errs on the safe side."""
    cap = cap_for(folds, FIRST_ROWS)
    while cap is not None and not driver.allowance.spent:
        timed = driver.measure(recipes, Terms(Fidelity(cap, folds=1), seconds=2 * fit_seconds))
        growth = fit_seconds / (sum(outcome.seconds for _, outcome in timed) or math.inf)
        if growth < LEAST_GROWTH:
            break
        cap = cap_for(folds, training_rows(folds, cap) * min(growth, MOST_GROWTH))
        if growth < 2 * LEAST_GROWTH:
            break
    return cap
