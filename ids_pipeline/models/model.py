"""Fitting a recipe, and the fitted model."""

import importlib
import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, cast

import numpy as np

from ids_pipeline.errors import InputError
from ids_pipeline.flows.folds import ALL, Folds
from ids_pipeline.flows.matrix import Coding, Rows
from ids_pipeline.flows.schema import Frozen
from ids_pipeline.models.families import FAMILIES
from ids_pipeline.models.learning import Estimator, Learner, Report, Task
from ids_pipeline.models.preparation import Preparation
from ids_pipeline.models.probe import Probe
from ids_pipeline.models.recipe import Recipe
from ids_pipeline.models.requirements import require_extra
from ids_pipeline.models.threads import limited


class ModelHeader(Frozen):
    recipe: Recipe
    coding: Coding
    preparation: Preparation
    classes: int
    learned: tuple[int, ...]
    """The classes that had training rows."""
    training_rows: int
    """Distinct rows, synthetic ones included, after any cap."""
    row_cap: int | None = None
    """The family's cap, where it left training rows out."""


@dataclass(frozen=True)
class Model:
    header: ModelHeader
    estimator: Estimator

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """Probabilities of all classes for rows coded by `header.coding`."""
        return self.predict_prepared(self.header.preparation.apply(X.copy()))

    def predict_prepared(self, X: np.ndarray) -> np.ndarray:
        probabilities = np.zeros((len(X), self.header.classes), np.float32)
        if len(X):
            probabilities[:, self.header.learned] = self.estimator.predict_proba(X)
        return probabilities

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "model.json").write_text(self.header.model_dump_json(), encoding="utf-8")
        self.estimator.save(folder)
        Probe.take(self.predict_proba, self.header.coding, FAMILIES[self.header.recipe.family].libraries).save(folder)

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Under other versions of its libraries, it must first repeat the probabilities that were saved with it."""
        probe = Probe.load(folder)
        if not probe.outdated:
            return cls._read(folder)
        try:
            with warnings.catch_warnings(action="ignore"):
                model = cls._read(folder)
                probe.check(model.predict_proba)
        except InputError:
            raise
        except Exception as error:
            raise probe.refusal(folder, error) from error
        return model

    @classmethod
    def _read(cls, folder: Path) -> Self:
        header = ModelHeader.model_validate_json((folder / "model.json").read_bytes())
        return cls(header, learner(header.recipe.family, len(header.learned)).load(folder))


@dataclass(frozen=True)
class Prepared:
    """One fold's matrices, ready for any parameters of a family."""

    header: ModelHeader
    task: Task
    validation: Rows | None
    """Prepared, with the classes numbered as in the folds."""

    def fit(self, recipe: Recipe, report: Report | None = None) -> Model:
        task = replace(self.task, seed=recipe.seed, report=report or self.task.report)
        family, fitter = FAMILIES[recipe.family], learner(recipe.family, task.classes)
        with limited(fitter.__name__, task.threads):
            estimator = fitter.fit(task, family.defaults | recipe.params)
        return Model(self.header.model_copy(update={"recipe": recipe}), estimator)


def prepare(recipe: Recipe, folds: Folds, fold: int, threads: int, rows_per_class: int | None = None) -> Prepared:
    """Fit the preparation on the rows outside `fold`, and apply it to both parts."""
    family, classes = FAMILIES[recipe.family], len(folds.header.classes)
    share = _fair_share(folds, fold, family.row_cap)
    train = folds.training(fold, recipe.features, min(filter(None, (rows_per_class, share)), default=None))
    coding = folds.header.coding.only(recipe.features)
    preparation = Preparation.fit(train.X, coding, family.inputs, recipe)
    learned = np.unique(train.y)
    validation = watch = None
    if fold != ALL:
        validation = folds.validation(fold, recipe.features, rows_per_class)
        validation = replace(validation, X=preparation.apply(validation.X))
        watch = _renumbered(validation[np.isin(validation.y, learned)], learned)
    train = _renumbered(replace(train, X=preparation.apply(train.X)), learned)
    header = ModelHeader(
        recipe=recipe,
        coding=coding,
        preparation=preparation,
        classes=classes,
        learned=tuple(learned.tolist()),
        training_rows=len(train),
        row_cap=family.row_cap if share else None,
    )
    task = Task(recipe.family, train, watch, len(learned), recipe.seed, threads, recipe.device)
    return Prepared(header, task, validation)


def fit_final(recipe: Recipe, folds: Folds, threads: int, report: Report | None = None) -> Model:
    return prepare(recipe, folds, ALL, threads).fit(recipe, report)


def learner(family: str, classes: int = 2) -> Learner:
    if extra := FAMILIES[family].extra:
        require_extra(extra, f"The model {family}")
    module = FAMILIES[family].module if classes > 1 else "constant"
    return cast(Learner, importlib.import_module(f"ids_pipeline.models.learners.{module}"))


def _fair_share(folds: Folds, fold: int, row_cap: int | None) -> int | None:
    """The most rows of each class that keep the total within the cap. Small classes leave their share to large ones."""
    if row_cap is None:
        return None
    parts = folds.real.y[folds.fold != fold], folds.synthetic.y[folds.synthetic_for == fold]
    counts = np.sort(np.concatenate([np.bincount(y) for y in parts]))
    if counts.sum() <= row_cap:
        return None
    return max(1, int(((row_cap - counts.cumsum() + counts) // np.arange(len(counts), 0, -1)).max()))


def _renumbered(rows: Rows, learned: np.ndarray) -> Rows:
    return replace(rows, y=np.searchsorted(learned, rows.y))
