"""What the score would be with each shortcut that is common in published work.

The recipe and the decision rule stay as they are, so a difference comes from the shortcut. No refitted model is kept.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from ids_pipeline.evaluation.curves import Curve
from ids_pipeline.evaluation.metrics import Metrics, is_attack, metrics
from ids_pipeline.evaluation.pooling import Pool
from ids_pipeline.evaluation.predictions import predict
from ids_pipeline.flows.partition_settings import BalanceSettings
from ids_pipeline.models.detector import Detector
from ids_pipeline.models.model import fit_final

HONEST = "honest"
FIGURES = ("accuracy", "macro_f1", "binary_accuracy", "detection_rate", "false_alarm_rate", "test_rows")


@dataclass(frozen=True)
class Shortcut:
    protocol: str
    detail: str
    score: Callable[[], Metrics]
    builds_on: str | None = HONEST
    """The protocol that differs from it in this shortcut alone."""
    pointless: str | None = None
    """Why it would change nothing here."""


@dataclass(frozen=True)
class Inflation:
    detector: Detector
    predictions: pl.DataFrame
    benign: list[str]
    pool: Pool
    balance: BalanceSettings
    stratified: bool
    """The honest test rows are themselves a random draw."""
    threads: int

    def table(self, progress: Callable[[float], None]) -> pl.DataFrame:
        """One row per protocol, the honest one first. A shortcut that does not apply has no figures."""
        shortcuts = list(self._shortcuts())
        rows: dict[str | None, dict[str, Any]] = {}
        for shortcut in shortcuts:
            rows[shortcut.protocol] = _row(shortcut, rows.get(shortcut.builds_on))
            progress(len(rows) / len(shortcuts))
        return pl.DataFrame(list(rows.values()))

    def _shortcuts(self) -> Iterator[Shortcut]:
        pool, random = self.pool, HONEST if self.stratified else "pooled random split"
        yield Shortcut(HONEST, "The experiment's own result.", lambda: metrics(self.predictions, self.benign), None)
        yield Shortcut(
            "pooled random split",
            "Training and test rows are pooled and split at random; rows with equal features stay together.",
            lambda: self._refitted(pool.resplit(), self.balance),
            pointless="The test rows are already a random draw." if self.stratified else None,
        )
        yield Shortcut(
            "twins across the split",
            "Rows are split one by one, so a test row may have a twin in training.",
            lambda: self._refitted(pool.resplit(twins_apart=True), self.balance),
            random,
            None if pool.has_repeats() else "No row repeats another.",
        )
        yield Shortcut(
            "identifiers kept",
            f"These are numbered in order and used as features: {', '.join(self._identifiers)}.",
            lambda: self._refitted(pool.with_identifiers(self._identifiers), self.balance, self._identifiers),
            pointless=None if self._identifiers else "No identifier was left out.",
        )
        yield Shortcut(
            "SMOTE before the split",
            "All classes are balanced first, so test rows are synthetic or have synthetic relatives in training.",
            lambda: self._refitted(pool.oversampled(self.balance).resplit(), BalanceSettings.model_validate("none")),
            random,
        )
        yield Shortcut(
            "threshold chosen on the test rows",
            "The attack threshold is the one with the best attack-or-not accuracy on the test rows.",
            self._best_threshold,
        )

    @cached_property
    def _identifiers(self) -> tuple[str, ...]:
        schema = self.pool.schema
        features = {column.name for column in schema.features + schema.constants}
        return tuple(column.name for column in schema.identifiers if column.name not in features)

    def _refitted(self, pool: Pool, balance: BalanceSettings, more_features: tuple[str, ...] = ()) -> Metrics:
        header, recipe, folds = self.detector.header, self.detector.model.header.recipe, pool.folds(balance)
        model = fit_final(recipe.model_copy(update={"features": recipe.features + more_features}), folds, self.threads)
        known, classes = dict(zip(header.classes, header.decision.factors, strict=True)), folds.header.classes
        rule = {"benign": folds.header.benign, "factors": tuple(known.get(name, 1.0) for name in classes)}
        header = header.model_copy(update={"classes": classes, "decision": header.decision.model_copy(update=rule)})
        return metrics(predict(replace(self.detector, header=header, model=model), pool.test), self.benign)

    def _best_threshold(self) -> Metrics:
        """What a novelty detector flags is an alert at any threshold."""
        muted = self._with_threshold(1)
        curve = Curve.of(is_attack(muted, self.benign), np.where(muted["alert"], 2, muted["attack_probability"]))
        assert curve is not None
        # A flow alerts when it is above the threshold, so each threshold is paired with the counts of the one before.
        best = np.r_[curve.thresholds, -1][np.r_[0, curve.hits - curve.false_alarms].argmax()]
        return metrics(self._with_threshold(float(best)), self.benign)

    def _with_threshold(self, threshold: float) -> pl.DataFrame:
        header = self.detector.header
        decision = header.decision.model_copy(update={"threshold": threshold})
        return predict(replace(self.detector, header=header.model_copy(update={"decision": decision})), self.pool.test)


def _row(shortcut: Shortcut, before: dict[str, Any] | None) -> dict[str, Any]:
    figures = {} if shortcut.pointless else shortcut.score()
    row: dict[str, Any] = {"protocol": shortcut.protocol, "inflated": shortcut.protocol != HONEST}
    row |= {name: figures.get(name) for name in FIGURES} | {"builds_on": shortcut.builds_on}
    for name in ("accuracy", "macro_f1"):
        row[f"{name}_gain"] = row[name] - before[name] if figures and before else None
    return row | {"detail": shortcut.pointless or shortcut.detail}


def sentences(table: pl.DataFrame) -> list[str]:
    return [
        f"Inflated, not a result: with {row['protocol']}, accuracy would be {row['accuracy']:.3f} and macro-F1 "
        f"{row['macro_f1']:.3f} ({row['accuracy_gain']:+.3f} and {row['macro_f1_gain']:+.3f} against "
        f"the {row['builds_on']} score)."
        for row in table.drop_nulls("accuracy_gain").iter_rows(named=True)
    ]
