"""How strongly one feature goes with the class. No figure depends on the order of class codes or of levels."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ids_pipeline.flows.folds import Folds
from ids_pipeline.flows.matrix import signed_log
from ids_pipeline.search.sampling import thinned

ROWS = 50_000
BINS = 32


@dataclass(frozen=True)
class Feature:
    values: np.ndarray
    category: bool
    y: np.ndarray
    share: np.ndarray
    """Each row's share of all flows."""

    def table(self, codes: np.ndarray) -> np.ndarray:
        """The share of flows by code (rows) and class (columns)."""
        classes = self.y.max() + 1
        return np.bincount(codes * classes + self.y, self.share, (codes.max() + 1) * classes).reshape(-1, classes)


def scores(folds: Folds, measure: Callable[[Feature], float]) -> list[float]:
    """On real rows only."""
    rows, columns = thinned(folds, ROWS).real, folds.header.coding.columns
    y, share = np.unique(rows.y, return_inverse=True)[1], rows.weight / rows.weight.sum(dtype=float)
    return [measure(Feature(rows.X[:, i], each.kind == "category", y, share)) for i, each in enumerate(columns)]


def correlation(feature: Feature) -> float:
    """The strongest Pearson correlation with one class against the rest."""
    covariance, variance, classes = _moments(feature)
    return float(np.abs(covariance / np.sqrt(variance[:, None] * classes * (1 - classes) + 1e-300)).max())


def anova(feature: Feature) -> float:
    """Variance between classes over variance within them: the F statistic, but for a factor that all features share."""
    covariance, variance, classes = _moments(feature)
    between = (covariance**2 / classes).sum(axis=1)
    return float((between / np.maximum(variance - between, 1e-12)).max())


def mutual_information(feature: Feature) -> float:
    """Over levels, or over quantile bins and one for missing values; less the Miller-Madow bias of many cells."""
    values = feature.values
    if not feature.category:
        edges = np.sort(values)[np.linspace(0, len(values) - 1, BINS + 1).astype(int)]
        values = np.searchsorted(edges, values, "left") + np.searchsorted(edges, values, "right")
    joint = feature.table(np.unique(values, return_inverse=True)[1])
    apart, seen = np.outer(joint.sum(axis=1), joint.sum(axis=0)), joint > 0
    bias = (seen.sum() - sum(joint.shape) + 1) / (2 * len(values))
    return float((joint[seen] * np.log(joint[seen] / apart[seen])).sum() - max(bias, 0))


def compressed(values: np.ndarray) -> np.ndarray:
    """Numbers on a log scale, so that a few huge flows do not decide, with the median for a missing one."""
    numbers, known = signed_log(values.astype(float)), ~np.isnan(values)
    return np.where(known, numbers - np.median(numbers[known]), 0) if known.any() else np.zeros(len(values))


def _moments(feature: Feature) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Covariances with each class's indicator, variances, and class shares. A category has a row for each level."""
    classes = np.bincount(feature.y, feature.share)
    if feature.category:
        joint = feature.table(feature.values.astype(np.intp))
        levels = joint.sum(axis=1)
        varies = (levels < 1 - 1e-9)[:, None]
        return varies * (joint - np.outer(levels, classes)), np.abs(levels * (1 - levels)), classes
    numbers = compressed(feature.values)
    centred = numbers - numbers @ feature.share
    return np.bincount(feature.y, centred * feature.share)[None], np.array([centred**2 @ feature.share]), classes
