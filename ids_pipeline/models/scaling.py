"""Inputs for the models that measure distances or follow gradients: scaled numbers, one-hot levels, components."""

from typing import Self

import numpy as np

from ids_pipeline.flows.matrix import signed_log
from ids_pipeline.flows.schema import Frozen

MOST_INDICATORS = 32
"""A category's commonest levels get a column each; the others, and unseen ones, are all zeros."""
LIMIT = 10.0
"""Scaled numbers are clipped to this, so that one wild value cannot decide a flow's class alone."""

_FLAT = 1e-6
_CHUNK = 8192


class Projection(Frozen):
    """On principal components, the greatest first."""

    mean: tuple[float, ...]
    axes: tuple[tuple[float, ...], ...]
    """One row per input and one column per component."""

    @classmethod
    def fit(cls, X: np.ndarray, components: int | float) -> Self:
        """`components` is a count, or below 1 the share of variance to keep."""
        variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(X, rowvar=False, ddof=0)))
        explained = np.cumsum(variances[::-1].clip(0))
        count = components if components >= 1 else np.searchsorted(explained, components * explained[-1]) + 1
        return cls(mean=X.mean(axis=0, dtype=np.float64).tolist(), axes=axes[:, ::-1][:, : int(count)].tolist())

    def apply(self, X: np.ndarray) -> np.ndarray:
        return (X - self.mean) @ np.array(self.axes)


class Scaling(Frozen):
    """Numbers come first, as (signed log - centre) / spread, then the indicators of levels."""

    numbers: tuple[int, ...]
    centre: tuple[float, ...]
    spread: tuple[float, ...]
    indicated: tuple[int, ...]
    """For each indicator: the category's column."""
    ranks: tuple[int, ...]
    """For each indicator: the level's rank."""
    projection: Projection | None = None

    @classmethod
    def fit(cls, X: np.ndarray, categories: list[int], method: str, components: int | float | None) -> Self:
        """X holds no NaN, and ranks in its `categories` columns."""
        numbers = [column for column in range(X.shape[1]) if column not in categories]
        logs = signed_log(X[:, numbers].astype(np.float64))
        centre, spread = (logs.min(0), np.ptp(logs, 0)) if method == "min-max" else (logs.mean(0), logs.std(0))
        levels = [(c, rank) for c in categories for rank in range(min(int(X[:, c].max()) + 1, MOST_INDICATORS))]
        scaling = cls(
            numbers=tuple(numbers),
            centre=centre.tolist(),
            spread=np.where(spread > _FLAT, spread, 1).tolist(),
            indicated=tuple(column for column, _ in levels),
            ranks=tuple(rank for _, rank in levels),
        )
        projection = Projection.fit(scaling.apply(X), components) if components else None
        return scaling.model_copy(update={"projection": projection})

    def apply(self, X: np.ndarray) -> np.ndarray:
        """Computed in float64 and rounded once, so that another runtime arrives at the same float32 values."""
        scaled = np.empty((len(X), self._widen(X[:0]).shape[1]), np.float32)
        for start in range(0, len(X), _CHUNK):
            scaled[start : start + _CHUNK] = self._widen(X[start : start + _CHUNK])
        return scaled

    def _widen(self, X: np.ndarray) -> np.ndarray:
        numbers = (signed_log(X[:, self.numbers].astype(np.float64)) - self.centre) / self.spread
        wide = np.hstack([numbers.clip(-LIMIT, LIMIT), X[:, self.indicated] == self.ranks])
        return self.projection.apply(wide) if self.projection else wide
