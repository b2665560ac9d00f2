"""A search space, and how the unit cube and a grid map onto it."""

import math
from dataclasses import dataclass

import numpy as np

from ids_pipeline.models.space import Dimension, Params, Value


@dataclass(frozen=True)
class Space:
    dimensions: dict[str, Dimension]

    def __len__(self) -> int:
        return len(self.dimensions)

    def at(self, point: np.ndarray) -> Params:
        pairs = zip(self.dimensions.items(), point.tolist(), strict=True)
        return {name: _at(dimension, place) for (name, dimension), place in pairs}

    def grid(self, steps: int, most: int, rng: np.random.Generator) -> list[Params]:
        """Up to `most` distinct points in random order, so that a budget which cuts it short favours no corner."""
        axes = [_axis(dimension, steps) for dimension in self.dimensions.values()]
        wanted = min(math.prod(map(len, axes)), most)
        places: dict[tuple[int, ...], None] = {}
        while len(places) < wanted:
            places |= dict.fromkeys(map(tuple, rng.integers([len(axis) for axis in axes], size=(wanted, len(axes)))))
        return [
            {name: axis[index] for name, axis, index in zip(self.dimensions, axes, place, strict=True)}
            for place in list(places)[:wanted]
        ]

    def within(self, params: Params) -> Params:
        """Those of the parameters that are in the space, with a value that it allows."""
        return {
            name: params[name] for name, each in self.dimensions.items() if name in params and _has(each, params[name])
        }


def whole_numbered(dimension: Dimension) -> bool:
    return isinstance(dimension.low, int) and isinstance(dimension.high, int)


def ends(dimension: Dimension) -> tuple[float, float]:
    assert dimension.low is not None and dimension.high is not None
    return dimension.low, dimension.high


def _at(dimension: Dimension, place: float) -> Value:
    """Every choice, and every whole number of a linear range, gets an equal part of the unit interval."""
    if dimension.choices:
        return dimension.choices[min(int(place * len(dimension.choices)), len(dimension.choices) - 1)]
    low, high = ends(dimension)
    margin = 0.5 if whole_numbered(dimension) else 0
    return _snapped(dimension, _between(low - margin, high + margin, place, dimension.log))


def _axis(dimension: Dimension, steps: int) -> list[Value]:
    if dimension.choices:
        return list(dict.fromkeys(dimension.choices))
    spread = (_between(*ends(dimension), step / (steps - 1), dimension.log) for step in range(steps))
    return list(dict.fromkeys(_snapped(dimension, value) for value in spread))


def _between(low: float, high: float, place: float, log: bool) -> float:
    return low * (high / low) ** place if log else low + (high - low) * place


def _snapped(dimension: Dimension, value: float) -> float:
    low, high = ends(dimension)
    inside = min(max(value, low), high)
    return round(inside) if whole_numbered(dimension) else float(inside)


def _has(dimension: Dimension, value: Value) -> bool:
    if dimension.choices:
        return value in dimension.choices
    return isinstance(value, int | float) and _snapped(dimension, value) == value
