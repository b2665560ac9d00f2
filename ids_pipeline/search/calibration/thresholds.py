"""The thresholds that spend a false-alarm budget on benign flows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

_MARGIN = 1e-4


def allowance(rows: int, rate: float) -> int:
    """How many of `rows` benign flows may raise an alert."""
    return min(int(rows * rate * (1 + 1e-12)), rows - 1)


def threshold_for(scores: np.ndarray, alarms: int) -> float:
    """A threshold with at most `alarms` of the scores above it, and as many as ties allow.

    It lies just above the greatest score that must pass, so that another machine's rounding cannot tip a tie over it.
    """
    place = len(scores) - 1 - alarms
    ordered = np.partition(scores, place)
    passing, above = float(ordered[place]), ordered[place:][ordered[place:] > ordered[place]]
    gap = float(above.min()) - passing if len(above) else np.inf
    return passing + min(gap / 2, _MARGIN * abs(passing))


@dataclass(frozen=True)
class Scores:
    """What a detector makes of some flows."""

    attack: np.ndarray
    """The classifier's attack probability."""
    novelty: np.ndarray | None = None


@dataclass(frozen=True)
class Thresholds:
    attack: float
    novelty: float = np.inf

    @classmethod
    def spending(cls, benign: Scores, rate: float, share: float) -> Self:
        """The classifier gets all but `share` of the budget. The novelty detector gets whatever that leaves unspent."""
        rows = len(benign.attack)
        attack = threshold_for(benign.attack, allowance(rows, rate * (1 - share)))
        if benign.novelty is None:
            return cls(attack)
        passed = benign.novelty[benign.attack <= attack]
        return cls(attack, threshold_for(passed, allowance(rows, rate) - (rows - len(passed))))

    def classified(self, flows: Scores) -> np.ndarray:
        return flows.attack > self.attack

    def alerts(self, flows: Scores) -> np.ndarray:
        return self.classified(flows) | (flows.novelty is not None and flows.novelty > self.novelty)
