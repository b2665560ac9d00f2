"""Time `score` against a pandas script with untuned XGBoost, on synthetic flows. Prints Markdown table rows.

    python benchmarks/scoring.py                                  # 1M rows
    python benchmarks/scoring.py --rows 10000000 --no-baseline    # memory at 10M; the CSV takes about 4 GB of disk

Both train on the same labelled file, and score another week in a fresh process, from CSV to CSV.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

COMMAND = Path(sys.executable).with_name("ids-pipeline")

BASELINE = """
import json, sys
import numpy as np, pandas as pd, xgboost as xgb

IDENTIFIERS = ["Flow_ID", "Src_IP", "Src_Port", "Dst_IP", "Timestamp"]
flows = pd.read_csv(sys.argv[2])
X = flows.drop(columns=[*IDENTIFIERS, "Label", "Cat", "Sub_Cat"]).replace([np.inf, -np.inf], np.nan)
model = xgb.XGBClassifier()
if sys.argv[1] == "train":
    codes, classes = pd.factorize(flows["Cat"])
    model.fit(X, codes).save_model("baseline.ubj")
    json.dump(list(classes), open("classes.json", "w"))
else:
    model.load_model("baseline.ubj")
    classes, probabilities = json.load(open("classes.json")), model.predict_proba(X)
    scored = flows[IDENTIFIERS].assign(prediction=np.array(classes)[probabilities.argmax(axis=1)])
    scored["attack_probability"] = 1 - probabilities[:, classes.index("Normal")]
    scored["alert"] = scored["prediction"] != "Normal"
    scored.to_csv(sys.argv[3], index=False)
"""


def measured(folder, *command):
    """Wall seconds, CPU seconds and peak megabytes. A child starts at this process's peak, so this one stays small."""
    start = time.perf_counter()
    process = subprocess.Popen([str(word) for word in command], cwd=folder, stdout=sys.stderr)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed")
    unit = 1e6 if sys.platform == "darwin" else 1e6 / 1024
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit


def macro_f1(flows, scored):
    import polars as pl
    from sklearn.metrics import f1_score

    pairs = pl.concat([pl.scan_csv(flows).select("Cat"), pl.scan_csv(scored).select("prediction")], how="horizontal")
    cells = pairs.fill_null("unreadable").group_by(pl.all()).len().collect(engine="streaming")
    classes = cells["Cat"].unique().to_list()
    return f1_score(cells["Cat"], cells["prediction"], labels=classes, average="macro", sample_weight=cells["len"])


def compare(folder, options):
    flows, ours, baseline = f"{options.rows}.csv", [COMMAND, "--home", folder], [sys.executable, "-c", BASELINE]
    labelled = f"labelled-{options.training_rows}.csv"
    for seed, (name, rows) in enumerate([(labelled, options.training_rows), (flows, options.rows), ("test.csv", 5000)]):
        if not (folder / name).exists():
            measured(folder, *ours, "simulate", "--rows", rows, "--seed", seed, "--output", name)
    measured(folder, *ours, "train", labelled, "--test", "test.csv", "--name", "bench", "--budget", options.budget)
    commands = {"`ids-pipeline score`": [*ours, "score", "bench", flows, "--output", "ours.csv"]}
    if not options.no_baseline:
        measured(folder, *baseline, "train", labelled)
        commands["pandas and untuned XGBoost"] = [*baseline, "score", flows, "theirs.csv"]
    rounds = [{name: measured(folder, *command) for name, command in commands.items()} for _ in range(options.repeats)]
    print("| Synthetic flows | Rows | Seconds | CPU seconds | Peak MB | Macro-F1 |\n|---|--:|--:|--:|--:|--:|")
    for name, command in commands.items():
        seconds, cpu, megabytes = sorted(each[name] for each in rounds)[len(rounds) // 2]
        quality = macro_f1(folder / flows, folder / command[-1])
        print(f"| {name} | {options.rows:,} | {seconds:.1f} | {cpu:.1f} | {megabytes:,.0f} | {quality:.4f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=1_000_000, help="flows to score")
    parser.add_argument("--training-rows", type=int, default=100_000)
    parser.add_argument("--budget", type=float, default=60, help="seconds for `train`")
    parser.add_argument("--repeats", type=int, default=3, help="the run with the median time is shown")
    parser.add_argument("--no-baseline", action="store_true", help="leave out the pandas script, which holds all rows")
    parser.add_argument("--folder", type=Path, help="keep the files here, and reuse them")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = (options.folder or Path(temporary)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        compare(folder, options)


if __name__ == "__main__":
    main()
