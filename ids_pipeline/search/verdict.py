"""Which trial wins. Rare classes make validation noisy, and the best of many trials is partly the luckiest."""

from dataclasses import dataclass

import numpy as np

from ids_pipeline.search.trial import Trial

STANDARD_ERRORS = 2
"""A gain must be this many. One lucky row of a rare class, in one fold, already makes a gain of one."""


@dataclass(frozen=True)
class Verdict:
    winner: Trial
    reason: str


def decide(complete: list[Trial], defaults: list[Trial], *, guard: bool) -> Verdict:
    best = _best(complete)
    if not (untuned := [trial for trial in defaults if trial.complete]):
        return Verdict(best, "It has the best validation score; the defaults failed.")
    if best in untuned:
        return Verdict(best, "No trial scored better than the defaults.")
    incumbent = _best(untuned)
    gains = [a - b for a, b in zip(best.outcome.fold_values, incumbent.outcome.fold_values, strict=False)]
    if not guard or len(gains) < 2:
        return Verdict(best, "It has the best validation score.")
    gain, error = np.mean(gains), np.std(gains, ddof=1) / np.sqrt(len(gains))
    if gain > STANDARD_ERRORS * error:
        return Verdict(
            best, f"It beats the defaults by {gain:.4f} a fold, over twice the standard error of {error:.4f}."
        )
    margin = f"gains {gain:.4f} a fold, no more than twice the standard error of {error:.4f}"
    return Verdict(incumbent, f"The defaults stay: the best trial, number {best.number}, {margin}.")


def _best(trials: list[Trial]) -> Trial:
    """Over the folds that all of them reached; of equals, the earliest."""
    shared = min(len(trial.outcome.curve) for trial in trials)
    return max(trials, key=lambda trial: trial.outcome.curve[shared - 1])
