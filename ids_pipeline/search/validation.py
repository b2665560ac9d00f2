"""The one way to score a recipe on the folds. Selection, screening and tuning all use it."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from ids_pipeline.flows.folds import Folds
from ids_pipeline.flows.matrix import Rows
from ids_pipeline.models.confusion import Confusion
from ids_pipeline.models.learning import Report
from ids_pipeline.models.model import Model, Prepared, prepare
from ids_pipeline.models.recipe import Recipe


class Abandoned(Exception):
    """Raised by a `report` to give up the fit in flight."""


@dataclass(frozen=True)
class Fidelity:
    """How much of the folds a score uses; None means all."""

    rows_per_class: int | None = None
    folds: int | None = None


@dataclass(frozen=True)
class OutOfFold:
    """A model's probabilities for validation rows that it did not train on."""

    model: Model
    rows: Rows
    probabilities: np.ndarray

    @property
    def confusion(self) -> Confusion:
        return Confusion.of(self.rows.y, self.probabilities.argmax(axis=1), self.model.header.classes, self.rows.weight)


@dataclass(frozen=True)
class Score:
    value: float
    """The metric over the validation rows of all scored folds together. Greater is better."""
    fold_values: tuple[float, ...]
    settled: dict[str, int]
    """What early stopping chose, averaged over the folds."""
    seconds: float
    pruned: bool
    parts: list[OutOfFold] = field(default_factory=list, repr=False, compare=False)


class Validator:
    """Keeps the latest prepared matrices, so that trials on the same features prepare each fold once."""

    def __init__(self, folds: Folds, metric: str, threads: int) -> None:
        self.folds, self.metric, self.threads = folds, metric, threads
        self._prepared = lru_cache(maxsize=folds.header.count + 1)(self._prepare)

    def score(
        self,
        recipe: Recipe,
        fidelity: Fidelity,
        prune: Callable[[int, float], bool] = lambda fold, value: False,
        report: Report | None = None,
    ) -> Score:
        """Score fold after fold. `prune` sees the value so far after each but the last, and may end it there.

        If `report` abandons a fit, the folds before it make a pruned score; without any, the exception passes on.
        """
        start, parts = time.perf_counter(), []
        folds = len(self.fold_numbers(fidelity))
        try:
            for fold, part in enumerate(self.out_of_fold(recipe, fidelity, report)):
                parts.append(part)
                if fold + 1 < folds and prune(fold, self.value(parts)):
                    break
        except Abandoned:
            if not parts:
                raise
        settled = [part.model.estimator.settled for part in parts]
        means = {name: round(float(np.mean([each[name] for each in settled]))) for name in settled[0]}
        values = tuple(self.value([part]) for part in parts)
        return Score(self.value(parts), values, means, time.perf_counter() - start, len(parts) < folds, parts)

    def out_of_fold(self, recipe: Recipe, fidelity: Fidelity, report: Report | None = None) -> Iterator[OutOfFold]:
        shape = recipe.model_copy(update={"params": {}}).model_dump_json()
        for fold in self.fold_numbers(fidelity):
            prepared = self._prepared(shape, fold, fidelity.rows_per_class)
            assert prepared.validation is not None
            model = replace(prepared, task=replace(prepared.task, threads=self.threads)).fit(recipe, report)
            yield OutOfFold(model, prepared.validation, model.predict_prepared(prepared.validation.X))

    def fold_numbers(self, fidelity: Fidelity) -> range:
        return range(self.folds.header.count)[: fidelity.folds]

    def value(self, parts: list[OutOfFold]) -> float:
        pooled = Confusion(np.sum([part.confusion.counts for part in parts], axis=0))
        return getattr(pooled, self.metric.replace("-", "_"))

    def _prepare(self, recipe: str, fold: int, rows_per_class: int | None) -> Prepared:
        return prepare(Recipe.model_validate_json(recipe), self.folds, fold, self.threads, rows_per_class)
