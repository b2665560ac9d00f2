"""From predictions to figures. A figure that the rows leave undefined is None.

Predictions have the columns `label`, `prediction`, `alert` and `attack_probability`.
"""

from collections.abc import Collection, Sequence

import numpy as np
import polars as pl

from ids_pipeline.evaluation.curves import areas
from ids_pipeline.models.confusion import Confusion

Metrics = dict[str, float | None]


def metrics(predictions: pl.DataFrame, benign: Collection[str]) -> Metrics:
    """The figures of at least one prediction. Macro averages run over the classes that have rows."""
    _, matrix = confusion_matrix(predictions)
    attack = is_attack(predictions, benign)
    specificity = _specificity(matrix)
    return {
        "accuracy": matrix.accuracy,
        "balanced_accuracy": matrix.balanced_accuracy,
        "precision": matrix.macro(matrix.precision),
        "recall": matrix.macro(matrix.recall),
        "specificity": None if np.isnan(specificity).any() else matrix.macro(specificity),
        "macro_f1": matrix.macro_f1,
        "weighted_f1": float(np.average(matrix.f1, weights=matrix.support)),
        "mcc": _mcc(matrix),
        **areas(attack, predictions["attack_probability"].to_numpy()),
        **alert_metrics(attack, predictions["alert"].to_numpy()),
        "test_rows": predictions.height,
    }


def alert_metrics(attack: np.ndarray, alert: np.ndarray) -> Metrics:
    """Attack or not, whatever the class."""
    return {
        "detection_rate": _share(alert[attack]),
        "false_alarm_rate": _share(alert[~attack]),
        "alert_precision": _share(attack[alert]),
        "binary_accuracy": _share(attack == alert),
    }


def is_attack(predictions: pl.DataFrame, benign: Collection[str]) -> np.ndarray:
    return ~predictions["label"].is_in(list(benign)).to_numpy()


def confusion_rows(predictions: pl.DataFrame) -> pl.DataFrame:
    """The `rows` of each pair of `label` and `prediction` that occurs."""
    return predictions.group_by("label", "prediction").len("rows").sort("label", "prediction")


def confusion_matrix(predictions: pl.DataFrame) -> tuple[list[str], Confusion]:
    """Over the sorted names of all classes that occur or are predicted."""
    pairs = confusion_rows(predictions)
    names = sorted({*pairs["label"], *pairs["prediction"]})
    truth, predicted = (pairs[side].cast(pl.Enum(names)).to_physical().to_numpy() for side in ("label", "prediction"))
    return names, Confusion.of(truth, predicted, len(names), pairs["rows"].to_numpy())


def class_metrics(predictions: pl.DataFrame, benign: Collection[str], trained: Sequence[str]) -> pl.DataFrame:
    """One row per class that has rows. The column `probabilities` follows the order of `trained`."""
    names, matrix = confusion_matrix(predictions)
    predicted = matrix.counts.sum(axis=0)
    table = pl.DataFrame(
        {
            "class": names,
            "benign": [name in benign for name in names],
            "in_training": [name in trained for name in names],
            "test_rows": matrix.support.astype(int),
            "precision": np.where(predicted > 0, matrix.precision, np.nan),
            "recall": matrix.recall,
            "specificity": _specificity(matrix),
            "f1": matrix.f1,
        }
    )
    alerts = predictions.group_by(pl.col("label").alias("class")).agg(alert_rate=pl.col("alert").mean())
    table = table.fill_nan(None).join(alerts, "class", maintain_order="left")
    return table.join(_class_areas(predictions, trained), "class", "left", maintain_order="left")


def _class_areas(predictions: pl.DataFrame, trained: Sequence[str]) -> pl.DataFrame:
    rows = [
        {"class": name}
        | areas((predictions["label"] == name).to_numpy(), predictions["probabilities"].arr.get(place).to_numpy())
        for place, name in enumerate(trained)
    ]
    return pl.DataFrame(rows, {"class": pl.String, "roc_auc": pl.Float64, "pr_auc": pl.Float64})


def _specificity(matrix: Confusion) -> np.ndarray:
    """NaN for a class that has all the rows."""
    others = matrix.counts.sum() - matrix.support
    mistaken = matrix.counts.sum(axis=0) - matrix.counts.diagonal()
    return 1 - mistaken / np.where(others > 0, others, np.nan)


def _mcc(matrix: Confusion) -> float | None:
    truth, predicted, rows = matrix.support, matrix.counts.sum(axis=0), matrix.counts.sum()
    spread = (rows**2 - truth @ truth) * (rows**2 - predicted @ predicted)
    return float((matrix.counts.trace() * rows - truth @ predicted) / np.sqrt(spread)) if spread > 0 else None


def _share(flags: np.ndarray) -> float | None:
    return float(flags.mean()) if len(flags) else None
