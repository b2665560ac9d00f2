"""Choosing the novelty detector's method and its share of the budget, from rehearsals on training rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from ids_pipeline.search.calibration.prototypes import METHODS
from ids_pipeline.search.calibration.rehearsal import Rehearsal
from ids_pipeline.search.calibration.thresholds import Thresholds

SHARES = (0.25, 0.5, 0.9)
LEANS = (0.0, 0.15, 0.4, 1.0)

_NEARBY = (0.5, 1, 2)
"""Figures are averaged over these multiples of the budget, since recall moves in steps that a sample misplaces."""


@dataclass(frozen=True)
class Candidate:
    method: str | None
    """None for the classifier alone."""
    share: float
    lean: float
    unseen_recall: float
    """The mean over the left-out attacks."""
    known_recall: float
    """A known attack counts half when it is caught only as `unknown`."""

    @property
    def merit(self) -> float:
        return self.unseen_recall + self.known_recall - (METHODS[self.method].handicap if self.method else 0)


def ranked(rehearsals: Sequence[Rehearsal], rate: float) -> list[Candidate]:
    """The best first. Of equals, the one with the smaller share leads."""
    options = [(0.0, None, 0.0), *product(SHARES, METHODS, LEANS)]
    candidates = [
        Candidate(method, share, lean, *_recalls(rehearsals, rate, method, share, lean))
        for share, method, lean in options
    ]
    return sorted(candidates, key=lambda candidate: -candidate.merit)


def _recalls(
    rehearsals: Sequence[Rehearsal], rate: float, method: str | None, share: float, lean: float
) -> list[float]:
    figures = []
    for each in rehearsals:
        benign, known, unseen = (part.scores(method, lean) for part in (each.benign, each.known, each.unseen))
        for thresholds in (Thresholds.spending(benign, min(rate * factor, 1), share) for factor in _NEARBY):
            credit = np.mean([thresholds.alerts(known), thresholds.classified(known)], axis=0)
            caught = np.average(thresholds.alerts(unseen), weights=each.unseen.weight)
            figures.append((caught, np.average(credit, weights=each.known.weight)))
    return np.mean(figures, axis=0).tolist()
