"""Judging detectors on attacks and networks that they were not trained on."""

from collections.abc import Sequence

import numpy as np

from ids_pipeline.evaluation.alarms import Reference, Row
from ids_pipeline.search.calibration.notes import percent
from ids_pipeline.search.calibration.thresholds import Scores


def left_out(reference: Reference, test: Scores, attack: np.ndarray, first: np.ndarray, budget: float) -> Row:
    """For the benign test rows and those of one attack. `first` marks one copy of each flow."""
    both, alone = (each.alerts(test, budget) for each in (reference, reference.classifier))
    return {
        "budget": budget,
        "test_rows": int(attack.sum()),
        "novelty_share": reference.novelty_share,
        "recall": float(both[attack].mean()),
        "false_alarm_rate": float(both[~attack].mean()),
        "distinct_false_alarm_rate": float(both[first & ~attack].mean()),
        "classifier_recall": float(alone[attack].mean()),
        "classifier_false_alarm_rate": float(alone[~attack].mean()),
    }


def means(rows: Sequence[Row]) -> dict[str, float]:
    """Every attack counts the same."""
    figures = ("recall", "false_alarm_rate", "classifier_recall", "classifier_false_alarm_rate")
    return {figure: float(np.mean([row[figure] for row in rows])) for figure in figures}


def left_out_sentence(rows: Sequence[Row]) -> str:
    mean, worst = means(rows), min(rows, key=lambda row: row["recall"])
    return (
        f"With each of {len(rows)} attacks left out of training in turn, mean recall on it is {mean['recall']:.3f} at "
        f"{percent(mean['false_alarm_rate'])} false alarms; without a novelty detector, {mean['classifier_recall']:.3f}"
        f" at {percent(mean['classifier_false_alarm_rate'])}. The hardest is {worst['attack']}: {worst['recall']:.3f}."
    )


def transfer_sentence(row: Row) -> str:
    rates = {"attack": row["detection_rate"], "benign": row["false_alarm_rate"]}
    alerted = " and ".join(f"{percent(rate)} of {kind} flows" for kind, rate in rates.items() if rate is not None)
    return f"On {row['data']}, the detector raises an alert for {alerted}."
