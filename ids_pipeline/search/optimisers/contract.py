"""The one contract of all optimisers: propose a batch of points in the unit cube, receive their losses."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass

import numpy as np

from ids_pipeline.search.allowance import Allowance
from ids_pipeline.search.methods import OPTIMISERS

Steps = Generator[np.ndarray, np.ndarray, None]
"""An algorithm, written as an endless loop that yields points and is sent their losses: infinite for a failure."""


@dataclass
class Setting:
    """What an algorithm may know besides losses."""

    rng: np.random.Generator
    meaning: Callable[[np.ndarray], object]
    """Equal for points that stand for the same subset or parameters."""
    progress: float = 0
    """The share of the budget that is spent."""


class Optimiser:
    def __init__(
        self, name: str, dimensions: int, population: int, seed: int, meaning: Callable[[np.ndarray], object] = tuple
    ) -> None:
        self._setting = Setting(np.random.default_rng(seed), meaning)
        start = self._setting.rng.random((population, dimensions))
        self._steps = OPTIMISERS[name].load()(start, self._setting)
        self._losses: np.ndarray | None = None

    def ask(self, progress: float) -> np.ndarray:
        self._setting.progress = progress
        return self._steps.send(self._losses).copy()

    def tell(self, losses: Sequence[float]) -> None:
        self._losses = np.array(losses, float)


def minimise(
    optimiser: Optimiser,
    losses: Callable[[np.ndarray], Sequence[float]],
    allowance: Allowance,
    done: Callable[[], bool],
) -> None:
    """Ask and tell until done. `losses` charges the allowance, and answers for as many points as it has room for."""
    while len(points := optimiser.ask(allowance.progress)) == len(told := losses(points)) and not done():
        optimiser.tell(told)


def fittest(points: np.ndarray, losses: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Best first; of equals, the earlier."""
    order = np.argsort(losses, kind="stable")[:count]
    return points[order], losses[order]


def reflected(points: np.ndarray) -> np.ndarray:
    """Fold points back into the cube, as a wall would."""
    return 1 - np.abs(points % 2 - 1)
