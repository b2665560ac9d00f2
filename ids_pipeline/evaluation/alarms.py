"""What a detector catches, and what that costs in false alarms, on the test rows."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from ids_pipeline.evaluation.metrics import alert_metrics
from ids_pipeline.models.novelty import UNKNOWN
from ids_pipeline.search.calibration.notes import percent
from ids_pipeline.search.calibration.thresholds import Scores, Thresholds

BUDGETS = (0.001, 0.005, 0.01, 0.02)

Row = dict[str, Any]


@dataclass(frozen=True)
class Reference:
    """The benign training-side flows that set thresholds."""

    source: str
    scores: Scores
    novelty_share: float = 0

    def alerts(self, flows: Scores, budget: float) -> np.ndarray:
        return Thresholds.spending(self.scores, budget, self.novelty_share).alerts(flows)

    @property
    def classifier(self) -> "Reference":
        """The classifier alone, with the whole budget."""
        return Reference(self.source, Scores(self.scores.attack))


def operating_point(reference: Reference, test: Scores, attack: np.ndarray, budget: float, prevalence: float) -> Row:
    """The test rows only measure: `reference` sets the thresholds."""
    flows = len(reference.scores.attack)
    alone = alert_metrics(attack, reference.classifier.alerts(test, budget))
    return {
        "budget": budget,
        "thresholds_from": reference.source,
        "benign_flows": flows,
        "enough_flows": flows * budget >= 1,
        **outcome(attack, reference.alerts(test, budget), prevalence),
        "classifier_detection_rate": alone["detection_rate"],
        "classifier_false_alarm_rate": alone["false_alarm_rate"],
    }


def outcome(attack: np.ndarray, alert: np.ndarray, prevalence: float) -> Row:
    """The measured rates, and what they would mean where `prevalence` of all flows are attacks."""
    detection, false_alarms = float(alert[attack].mean()), float(alert[~attack].mean())
    true, false = prevalence * detection, (1 - prevalence) * false_alarms
    return {
        "detection_rate": detection,
        "false_alarm_rate": false_alarms,
        "false_alarms": int(alert[~attack].sum()),
        "prevalence": prevalence,
        "precision": true / (true + false) if true + false else None,
        "alerts_per_million": 1e6 * (true + false),
    }


def recall_by_name(attacks: pl.DataFrame, seen: Collection[str]) -> pl.DataFrame:
    """From the predictions for attack rows: one row for each attack name."""
    by_name = attacks.group_by("name").agg(
        test_rows=pl.len(), alerts=pl.col("alert").sum(), novelty_alerts=(pl.col("prediction") == UNKNOWN).sum()
    )
    recall = pl.col("alerts") / pl.col("test_rows")
    return by_name.with_columns(seen=pl.col("name").is_in(list(seen)), recall=recall).sort("name")


def pooled_recall(by_name: pl.DataFrame, *, seen: bool) -> float | None:
    rows = by_name.filter(seen=seen)
    return float(rows["alerts"].sum()) / float(rows["test_rows"].sum()) if rows.height else None


def sentences(own: Row, benign_rows: int, by_name: pl.DataFrame) -> Iterator[str]:
    """About the detector as it is deployed."""
    budget, rate = own["budget"], own["false_alarm_rate"]
    if budget and rate > budget + 3 * np.sqrt(budget * (1 - budget) * (1 / benign_rows + 1 / own["benign_flows"])):
        yield (
            f"False alarms on the test rows are {percent(rate)}, above the {percent(budget)} budget: the benign test "
            "flows differ from the training flows that set the threshold, or a few of them repeat often."
        )
    if own["false_alarms"]:
        yield (
            f"Where {percent(own['prevalence'])} of flows are attacks, expect {own['alerts_per_million']:,.0f} alerts "
            f"per million flows, {percent(own['precision'])} of them true."
        )
    if (unseen := pooled_recall(by_name, seen=False)) is not None:
        seen = pooled_recall(by_name, seen=True)
        yield (
            f"Recall is {unseen:.3f} on attacks that training lacks ({(~by_name['seen']).sum()} of the "
            f"{by_name.height} names in the test rows)" + ("." if seen is None else f", and {seen:.3f} on the others.")
        )
