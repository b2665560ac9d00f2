"""Time reading, cleaning and gating a CSV of synthetic flows, against pandas with Great Expectations.

Each contender is a fresh process, imports included.
The pipeline also hashes the file and stores the rows; the baselines do neither.
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

from measuring import COMMAND, measure

BASELINE = Path(__file__).with_name("ingest_pandas.py")


def pipeline(flows, home):
    (home / "experiments").mkdir()
    (home / "experiments" / "ingest.yaml").write_text(f"data: ../{flows.name}\n")
    return [COMMAND, "--home", home, "run", "ingest", "--until", "clean"]


CONTENDERS = {
    "ids-pipeline": pipeline,
    "pandas, Great Expectations on the rows": lambda flows, home: [sys.executable, BASELINE, "rows", flows, home],
    "pandas, Great Expectations on a profile": lambda flows, home: [sys.executable, BASELINE, "profile", flows, home],
}


def compare(flows, repeats):
    """Each contender's medians. They take turns, each time in an empty home."""
    runs = {name: [] for name in CONTENDERS}
    for _ in range(repeats):
        for name, command in CONTENDERS.items():
            with tempfile.TemporaryDirectory(dir=flows.parent) as home:
                runs[name].append(measure(command(flows, Path(home))))
    return {name: [statistics.median(values) for values in zip(*found, strict=True)] for name, found in runs.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        flows = Path(scratch) / "synthetic.csv"
        measure([COMMAND, "--home", scratch, "simulate", "--rows", str(options.rows), "--output", flows])
        results = compare(flows, options.repeats)
    own_seconds, own_peak = results["ids-pipeline"]
    print(f"| {options.rows:,} synthetic flows | Seconds | Peak GB | Time, relative | Memory, relative |")
    print("|---|--:|--:|--:|--:|")
    for name, (seconds, peak) in results.items():
        print(f"| {name} | {seconds:.1f} | {peak / 1e9:.2f} | {seconds / own_seconds:.1f} | {peak / own_peak:.1f} |")


if __name__ == "__main__":
    main()
