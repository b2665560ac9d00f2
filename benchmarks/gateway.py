"""The gateway bundle of RT-IoT2022 with and without a size limit: size, single-flow latency and test macro-F1.

    python benchmarks/gateway.py [--data FOLDER] [--limits KB...] [--family NAME] [--trials COUNT]

The budget is in trials, so that every row starts from the same tuned recipe.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import polars as pl

from ids_pipeline.home import Home
from ids_pipeline.operations.export.bundle import checked_bundle
from ids_pipeline.operations.export.card import Origin
from ids_pipeline.resources.registry import Registry

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def measure(home, options, limit):
    name = f"limit-{limit or 'none'}"
    experiment = {
        "data": str((options.data / "rt-iot2022" / "RT_IOT2022.zip").resolve()),
        "model": {"family": options.family, "max_kb": limit},
        "budget": {"trials": options.trials},
    }
    home.experiments.mkdir(exist_ok=True)
    (home.experiments / f"{name}.yaml").write_text(json.dumps(experiment))
    command = [Path(sys.executable).with_name("ids-pipeline"), "--home", home.root, "run", name]
    subprocess.run(command, check=True, stdout=sys.stderr)
    version = Registry(home, name).champion()
    origin = Origin(name, version.number, version.card.created_at, version.metrics)
    bundle = checked_bundle(version.load(), origin, pl.read_parquet(version.path / "held_out.parquet"))
    return bundle, version.metrics["macro_f1"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--limits", type=int, nargs="+", default=[500, 50])
    parser.add_argument("--family", default="xgboost")
    parser.add_argument("--trials", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measured = {limit: measure(Home(Path(folder)), options, limit) for limit in (None, *options.limits)}
    print("| Model | `max_kb` | Bundle | One flow | Macro-F1 | Against no limit |\n|---|---|---|---|---|---|")
    for limit, (bundle, f1) in measured.items():
        figures = f"{bundle.size / 1000:,.0f} kB | {bundle.latency * 1000:.3f} ms | {f1:.4f}"
        print(f"| {options.family} | {limit or 'none'} | {figures} | {f1 - measured[None][1]:+.4f} |")


if __name__ == "__main__":
    main()
