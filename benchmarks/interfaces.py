"""Time each command, the Python API, the UI's load with 50 experiments, and a warehouse with 1,000 runs."""

import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import httpx
import polars as pl
from measuring import COMMAND, measure

from ids_pipeline import load_detector
from ids_pipeline.home import Home
from ids_pipeline.resources.warehouse import Warehouse

ONCE = ["simulate --rows 20000 --output flows.csv", "init", "run demo", "report demo", "export demo --output bundle"]
REPEATED = [
    "--help",
    "run demo",
    "inspect flows.csv",
    "score demo flows.csv --output scored.csv",
    "promote demo 1",
    "gc",
]
QUERY = ["sql", "FROM leaderboard"]


def show(what, seconds):
    print(f"| {what} | {seconds:.3f} |" if seconds < 0.1 else f"| {what} | {seconds:.1f} |", flush=True)


def median(work, repeats=3):
    def timed():
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return statistics.median(timed() for _ in range(repeats))


def command(home, words, repeats=3):
    return statistics.median(measure([COMMAND, *words], home.root)[0] for _ in range(repeats))


def api(home):
    script = "import ids_pipeline; ids_pipeline.load_detector('demo')"
    show("Python: import and `load_detector`", measure([sys.executable, "-c", script], home.root)[0])
    detector, flows = load_detector("demo", home=home.root), pl.read_csv(home.root / "flows.csv")
    for rows in (1, 20_000):
        show(f"Python: `score` a frame of {rows:,}", median(lambda rows=rows: detector.score(flows.head(rows))))


def history(home):
    """Copies of the demo's run, under other ids."""
    warehouse = Warehouse(home)
    tables = {
        file.stem: pl.read_parquet(file) for file in next(warehouse.results.glob("*/metrics.parquet")).parent.iterdir()
    }
    numbers = iter(range(10**6))

    def record():
        run = f"copy{next(numbers)}"
        warehouse.record(run, {name: rows.with_columns(run_id=pl.lit(run)) for name, rows in tables.items()})

    for runs, more in ((1, 0), (1000, 996)):
        for _ in range(more):
            record()
        warehouse.publish()
        show(f"`sql 'FROM leaderboard'`, history of {runs:,}", command(home, QUERY))
        show(f"Publishing a run, history of {runs:,}", median(lambda: (record(), warehouse.publish())))
    show("Counting all their predictions", command(home, ["sql", "SELECT count(*) FROM predictions WHERE alert"]))


def ui(home):
    for number in range(50 - len(list(home.experiments.iterdir()))):
        (home.experiments / f"more-{number}.yaml").write_text(f"data: flows.csv\nseed: {number}\n")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def assets():
        query = {"query": "{ assetNodes { assetKey { path } dependencyKeys { path } } }"}
        with suppress(httpx.TransportError):
            answer = httpx.post(f"http://127.0.0.1:{port}/graphql", json=query, trust_env=False, timeout=60)
            return answer.json()["data"]["assetNodes"]

    start, quiet = time.perf_counter(), subprocess.DEVNULL
    with subprocess.Popen([COMMAND, "ui", "--port", str(port)], cwd=home.root, stdout=quiet, stderr=quiet) as server:
        while not assets() and server.poll() is None:
            time.sleep(0.2)
        assert server.poll() is None, "the UI did not start"
        show("`ui` with 50 experiments, until it serves their assets", time.perf_counter() - start)
        show("Fetching their graph", median(assets))
        server.send_signal(signal.SIGINT)


def main():
    print("| On 20,000 synthetic flows | Seconds |\n|---|--:|")
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        for words in ONCE:
            show(f"`{words}`", command(home, words.split(), repeats=1))
        for words in REPEATED:
            show(f"`{words}`" + ", unchanged" * (words in ONCE), command(home, words.split()))
        api(home)
        ui(home)
        history(home)


if __name__ == "__main__":
    main()
