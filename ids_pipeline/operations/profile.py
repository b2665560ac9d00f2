"""What a detector's training flows looked like, for comparison with the flows that it scores."""

from typing import Self

import numpy as np
import polars as pl

from ids_pipeline.flows.matrix import Coding
from ids_pipeline.flows.schema import Frozen
from ids_pipeline.models.detector import Detector

DECILES = np.linspace(0.1, 0.9, 9)
COMMON_LEVELS = 20


class Bins(Frozen):
    """Sorts one coded feature into a few bins. The last holds missing numbers, or levels that training lacked."""

    edges: tuple[float, ...] = ()
    places: tuple[int, ...] = ()
    """For a category: the bin of each code."""

    @classmethod
    def of_numbers(cls, values: np.ndarray) -> Self:
        """Zero is an edge and the deciles leave it out, so that a change of unit shows in a mostly zero column."""
        others = values[~np.isnan(values) & (values != 0)]
        deciles = np.quantile(others, DECILES, method="lower") if len(others) else []
        return cls(edges=tuple(np.unique([0, *deciles]).tolist()))

    @classmethod
    def of_codes(cls, codes: np.ndarray, levels: int) -> Self:
        counts = np.bincount(codes.astype(np.intp), minlength=levels + 1)[:levels]
        ranks = np.argsort(np.argsort(-counts, kind="stable")).clip(max=COMMON_LEVELS)
        return cls(places=(*ranks.tolist(), min(levels, COMMON_LEVELS + 1)))

    @property
    def size(self) -> int:
        return self.places[-1] + 1 if self.places else len(self.edges) + 2

    def sort(self, values: np.ndarray) -> np.ndarray:
        if self.places:
            return np.array(self.places)[values.astype(np.intp)]
        return np.where(np.isnan(values), self.size - 1, np.searchsorted(np.array(self.edges, np.float32), values))


class Profile(Frozen):
    coding: Coding
    classes: tuple[str, ...]
    bins: tuple[Bins, ...]
    counts: tuple[list[list[int]], ...] = ()
    """For each feature: rows by predicted class and bin."""
    unseen: dict[str, float] = {}  # noqa: RUF012
    """For each category: the share of rows whose level is too rare for the model to know."""
    alert_rate: float

    @classmethod
    def of(cls, detector: Detector, flows: pl.DataFrame) -> Self:
        coding, predicted = detector.model.header.coding, detector.predict(flows)
        bins = [
            Bins.of_codes(values, len(coding.levels[name])) if name in coding.levels else Bins.of_numbers(values)
            for name, values in zip(coding.names, coding.encode(flows).T, strict=True)
        ]
        rate = int(predicted["alert"].sum()) / flows.height
        blank = cls(coding=coding, classes=detector.header.classes, bins=tuple(bins), alert_rate=rate)
        counts = tuple(table.tolist() for table in blank.count(flows, predicted["prediction"]))
        unseen = {name: rows / flows.height for name, rows in blank.count_unseen(flows).items()}
        return blank.model_copy(update={"counts": counts, "unseen": unseen})

    def count(self, flows: pl.DataFrame, predictions: pl.Series) -> list[np.ndarray]:
        """For each feature, rows by predicted class and bin. Novelty alerts count as one more class."""
        classes = len(self.classes) + 1
        places = predictions.replace_strict(self.classes, range(classes - 1), default=classes - 1).to_numpy()
        return [
            np.bincount(places * bins.size + bins.sort(values), minlength=classes * bins.size).reshape(classes, -1)
            for bins, values in zip(self.bins, self.coding.encode(flows).T, strict=True)
        ]

    def count_unseen(self, flows: pl.DataFrame) -> dict[str, int]:
        known = self.coding.levels
        return {
            name: int((~flows[name].is_in(pl.Series(known[name], dtype=pl.String).implode())).sum()) for name in known
        }
