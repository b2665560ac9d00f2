"""Measure the detection of unseen attacks through the command, beside untuned XGBoost. Prints Markdown table rows.

    python benchmarks/unseen.py nsl-kdd KDDTrain+.txt KDDTest+.txt
    python benchmarks/unseen.py leave-one-out train_test_network.parquet RT_IOT2022.zip

The baseline is XGBoost with its library's defaults, on every feature and unbalanced rows, and without a novelty
detector. Its threshold is set by the same rule. On NSL-KDD it learns attack against benign; elsewhere it learns the
same classes as the pipeline, and so has the same split.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

COMMAND = Path(sys.executable).with_name("ids-pipeline")

XGBOOST = {
    "rounds": 100,
    "learning_rate": 0.3,
    "max_depth": 6,
    "min_child_weight": 1,
    "subsample": 1,
    "colsample_bytree": 1,
    "reg_lambda": 1,
}
UNTUNED = {
    "model": {"family": "xgboost", "params": XGBOOST},
    "features": "all",
    "balance": "none",
    "tuner": {"method": "none", "folds": 1},
    "novelty": False,
}

OFFICIAL_SPLIT = """
    SELECT binary_accuracy, detection_rate, false_alarm_rate,
        max(s.recall) FILTER (seen) AS seen, max(s.recall) FILTER (NOT seen) AS unseen
    FROM metrics JOIN seen_and_unseen s USING (run_id) GROUP BY ALL
"""
CLASSIFIER_ALONE = """
    SELECT (classifier_detection_rate * attacks + (1 - classifier_false_alarm_rate) * (m.test_rows - attacks))
        / m.test_rows AS binary_accuracy, classifier_detection_rate, classifier_false_alarm_rate
    FROM operating_points, metrics m, (SELECT sum(test_rows) AS attacks FROM unseen_attacks) WHERE deployed
"""
LEFT_OUT = "SELECT * FROM leave_one_out ORDER BY attack"


def command(home, *words):
    return subprocess.run([COMMAND, "--home", home, *words], check=True, stdout=subprocess.PIPE, text=True).stdout


def measured(settings, *queries):
    """The rows of each query, after running one experiment in an empty home."""
    with tempfile.TemporaryDirectory() as home:
        Path(home, "experiments").mkdir()
        Path(home, "experiments", "unseen.yaml").write_text(json.dumps(settings))
        print(command(home, "run", "unseen"), file=sys.stderr)
        return [json.loads(command(home, "sql", query, "--format", "json")) for query in queries]


def row(*cells):
    print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def nsl_kdd(files, shared):
    train, test = files
    settings = shared | {"data": {"files": train, "test": test}, "false_alarms": 0.02}
    row("Detector", "Attack-or-not accuracy", "Detection", "False alarms", "Recall, seen", "Recall, unseen")
    [ours], [alone] = measured(settings, OFFICIAL_SPLIT, CLASSIFIER_ALONE)
    row("ids-pipeline", *ours.values())
    row("Its classifier alone", *alone.values(), "", "")
    [[baseline]] = measured(settings | UNTUNED | {"data": settings["data"] | {"target": "binary"}}, OFFICIAL_SPLIT)
    row("Untuned XGBoost", *baseline.values())


def leave_one_out(files, shared):
    row("Data", "Attack", "Test rows", "Novelty's share", "Recall", "Without novelty", "Untuned XGBoost")
    for file in files:
        settings = shared | {"data": {"files": file}, "false_alarms": 0.01, "evaluation": {"leave_one_out": True}}
        [ours], [baseline] = measured(settings, LEFT_OUT), measured(settings | UNTUNED, LEFT_OUT)
        for our, its in zip(ours, baseline, strict=True):
            described = our["attack"], our["test_rows"], f"{our['novelty_share']:.0%}"
            row(Path(file).stem, *described, our["recall"], our["classifier_recall"], its["recall"])
        for title, figure in (("Mean recall", "recall"), ("Mean false-alarm rate", "false_alarm_rate")):
            means = mean(ours, figure), mean(ours, f"classifier_{figure}"), mean(baseline, figure)
            row(Path(file).stem, f"**{title}**", "", "", *means)
        distinct = [mean(rows, "distinct_false_alarm_rate") for rows in (ours, baseline)]
        row(Path(file).stem, "**The same, each flow once**", "", "", distinct[0], "", distinct[1])


def mean(rows, figure):
    return sum(each[figure] for each in rows) / len(rows)


if __name__ == "__main__":
    measurements = {"nsl-kdd": nsl_kdd, "leave-one-out": leave_one_out}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measurement", choices=measurements)
    parser.add_argument("files", nargs="+", type=lambda name: str(Path(name).resolve()))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--trials", type=int, help="tuning trials of each run, in place of the default 60 seconds")
    arguments = parser.parse_args()
    budget = {"budget": {"trials": arguments.trials}} if arguments.trials else {}
    measurements[arguments.measurement](arguments.files, {"seed": arguments.seed} | budget)
