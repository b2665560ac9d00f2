"""The sections on how the detector does."""

import numpy as np
import polars as pl

from ids_pipeline.evaluation import contributions
from ids_pipeline.evaluation.curves import Curve
from ids_pipeline.evaluation.metrics import confusion_matrix, is_attack
from ids_pipeline.evaluation.report import charts
from ids_pipeline.evaluation.report.blocks import Blocks, Plot, Table, led_by
from ids_pipeline.evaluation.report.material import Material
from ids_pipeline.evaluation.sketch import largest, shortened
from ids_pipeline.flows.schema import LABEL, ROW_HASH

_EXPLAINED_CLASSES, _EXPLAINED_ROWS, _DRIVERS = 16, 150, 5


def metrics(material: Material) -> Blocks:
    """Test results"""
    figures, predictions = material.summaries["evaluation"]["metrics"], material.tables["predictions"]
    curve = Curve.of(is_attack(predictions, material.benign), predictions["attack_probability"].to_numpy())
    assert curve is not None
    yield (
        "Precision, recall and specificity are averages over the classes of the test rows. Detection, false alarms, "
        "the areas and the curves are about attack or not, whatever the class."
    )
    yield Table("metrics", "All metrics", material.tables["metrics"], tiled=True)
    detected = figures["detection_rate"]
    yield Plot("roc", "ROC curve", charts.roc(curve, (figures["false_alarm_rate"], detected)))
    yield Plot(
        "precision_recall",
        "Precision-recall curve",
        charts.precision_recall(curve, (detected, figures["alert_precision"])),
    )


def classes(material: Material) -> Blocks:
    """Classes"""
    names, matrix = confusion_matrix(material.tables["predictions"])
    rows, columns = largest(matrix)
    counts = matrix.counts[np.ix_(rows, columns)]
    figure = charts.confusion(counts, [names[i] for i in rows], [names[i] for i in columns], matrix.support[rows])
    cut = f" of the {len(columns)} largest classes" if len(columns) < len(names) else ""
    yield Plot("confusion", f"Confusion matrix{cut}, shaded by each row's share", figure)
    caption = "Each class against the rest. The alert rate is the share of its rows that raised any alert."
    yield Table(
        "class_metrics",
        caption,
        led_by(material.tables["class_metrics"], "class", "test_rows", "f1", "recall", "precision"),
    )
    yield Table("confusion", "Confusion counts", material.tables["confusion"], folded=True)


def drivers(material: Material) -> Blocks:
    """What drives each class"""
    names = material.tables["class_balance"].sort("real_rows", descending=True)["class"].head(_EXPLAINED_CLASSES)
    sample = _sample(material.train)
    shares = {
        name: dict(list(found.items())[:_DRIVERS])
        for name in sorted(names)
        if (found := contributions.drivers(material.detector, sample.filter(pl.col(LABEL) == name), name, sample))
    }
    if shares:
        shap = contributions.uses_shap(material.detector.model)
        method = "XGBoost's SHAP contributions" if shap else "permutation importance"
        yield f"Each feature's share of what speaks for the class, by {method} on a sample of its training flows."
        for number, (name, found) in enumerate(shares.items(), 1):
            figure = charts.bars(list(found), {name: list(found.values())}, f"Share for {shortened(name)}", "{:.0%}")
            yield Plot(f"drivers_{number}", name, figure)
        rows = [{"class": name, "feature": k, "share": v} for name, found in shares.items() for k, v in found.items()]
        yield Table("drivers", "The same as a table", pl.DataFrame(rows), folded=True)


def _sample(flows: pl.LazyFrame) -> pl.DataFrame:
    """Distinct flows of each class; hash order is as good as random."""
    keys = flows.select(LABEL, ROW_HASH).unique().filter(pl.col(ROW_HASH).rank().over(LABEL) <= _EXPLAINED_ROWS)
    rows = flows.filter(pl.col(ROW_HASH).is_in(keys.collect()[ROW_HASH].implode())).collect(engine="streaming")
    return rows.unique([LABEL, ROW_HASH], keep="first", maintain_order=True)
