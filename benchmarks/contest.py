"""Macro-F1 and time of a whole `train` against untuned XGBoost, FLAML and AutoGluon, on seven tasks of real flows.

It drives the contest in ../shared/yardstick. FLAML and AutoGluon each need an environment of their own, with
polars, pandas, pyarrow and scikit-learn: name its Python to enter it.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import polars as pl
from measuring import COMMAND, SHARED

YARDSTICK = SHARED / "yardstick"


def results(python, entrant, seconds, tasks):
    command = [python, YARDSTICK / "contest.py", entrant, *tasks, "--seconds", str(seconds)]
    environment = os.environ | {"PATH": f"{COMMAND.parent}{os.pathsep}{os.environ['PATH']}"}
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, env=environment).stdout.splitlines()
    title = entrant if entrant == "xgboost" else f"{entrant}, {seconds} s"
    print(*lines, sep="\n", file=sys.stderr)
    return [json.loads(line) | {"title": title} for line in lines]


def print_table(rows):
    tasks = sorted(rows["task"].unique())
    print(f"| Entrant | {' | '.join(tasks)} | Mean | Longest fit (s) |\n|---|{'--:|' * (len(tasks) + 2)}")
    for (title,), own in rows.group_by("title", maintain_order=True):
        means = own.group_by("task").agg(pl.mean("macro_f1")).sort("task")["macro_f1"]
        figures = " | ".join(f"{value:.3f}" for value in means)
        print(f"| {title} | {figures} | {means.mean():.4f} | {own['fit_seconds'].max():.1f} |")
    peers = rows.filter(pl.col("entrant") != "ids-pipeline").group_by("task", "title").agg(pl.mean("macro_f1"))
    best = peers.group_by("task").agg(pl.max("macro_f1")).sort("task")["macro_f1"]
    print(f"| Each task's best peer | {' | '.join(f'{value:.3f}' for value in best)} | {best.mean():.4f} | |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--budgets", type=int, nargs="*", default=[5, 15, 60])
    parser.add_argument("--flaml", metavar="PYTHON")
    parser.add_argument("--autogluon", metavar="PYTHON")
    options = parser.parse_args()
    entrants = [(sys.executable, "ids-pipeline", budget) for budget in options.budgets] + [
        (sys.executable, "xgboost", 0)
    ]
    entrants += [(python, name, 60) for name in ("flaml", "autogluon") if (python := getattr(options, name))]
    rows = []
    for seed in options.seeds:
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, YARDSTICK / "tasks.py", folder, "--seed", str(seed)]
            subprocess.run(command, check=True, stdout=sys.stderr)
            # NSL-KDD keeps its official split, so its two tasks are the same for every seed.
            tasks = [task for task in sorted(Path(folder).iterdir()) if not (rows and task.name.startswith("nsl-kdd"))]
            rows += [row for entrant in entrants for row in results(*entrant, tasks)]
    print_table(pl.DataFrame(rows))


if __name__ == "__main__":
    main()
