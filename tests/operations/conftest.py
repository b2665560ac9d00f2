import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import duckdb
import numpy as np
import polars as pl
import pytest

from ids_pipeline.flows.simulation import simulate
from ids_pipeline.home import Home

QUICK = {
    "features": "all",
    "tuner": "none",
    "balance": "none",
    "model": {"params": {"rounds": 15}},
    "split": {"folds": 2},
    "promotion": {"holdout": 0.15},
    "compute": {"threads": 1},
    "budget": {"trials": 1},
    "settle_seconds": 0,
    "device": "cpu",
}


@pytest.fixture(scope="session")
def quick():
    """An experiment on the folder `data` that trains in a moment."""
    return QUICK | {"data": {"files": "data"}}


@pytest.fixture(scope="session")
def week(tmp_path_factory):
    """Synthetic weeks of flows, every column as text."""
    folder = tmp_path_factory.mktemp("weeks")

    def read(number, rows=2000):
        path = folder / f"{number}-{rows}.csv"
        if not path.exists():
            simulate(rows, path, seed=number)
        return pl.read_csv(path, infer_schema=False)

    return read


@pytest.fixture(scope="session")
def put():
    def write(home, name, rows):
        (home.root / name).parent.mkdir(parents=True, exist_ok=True)
        rows.write_csv(home.root / name)
        return home.root / name

    return write


@pytest.fixture(scope="session")
def flipped():
    """Calls most of a week's attacks normal."""

    def flip(rows):
        chosen = pl.Series(np.random.default_rng(0).random(rows.height) < 0.8)
        labels = ("Label", "Cat", "Sub_Cat")
        return rows.with_columns(pl.when(chosen).then(pl.lit("Normal")).otherwise(name).alias(name) for name in labels)

    return flip


@pytest.fixture(scope="session")
def in_seconds():
    def convert(rows):
        return rows.with_columns(pl.selectors.matches("Duration|IAT|Active|Idle").cast(pl.Float64) / 1e6)

    return convert


@pytest.fixture(scope="session")
def first_week(tmp_path_factory, make_run, quick, week, put):
    """A home in which `net` has version 1. Tests that change it use `trained`."""
    from ids_pipeline.stages.champion import champion

    home = Home(tmp_path_factory.mktemp("first").resolve())
    put(home, "data/0.csv", week(0))
    champion(make_run(home, "net", **quick).whole)
    return home


@pytest.fixture
def trained(first_week, home):
    shutil.copytree(first_week.root, home.root, symlinks=True)
    return home


@pytest.fixture
def sql(home):
    def query(text):
        with duckdb.connect(home.warehouse / "warehouse.duckdb", read_only=True) as database:
            return database.sql(text).pl().to_dicts()

    return query


class Receiver(ThreadingHTTPServer):
    """A webhook on loopback. It answers with `statuses` in turn, then with `status`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.messages, self.statuses, self.status = [], [], 200
        self.address = f"http://127.0.0.1:{self.server_port}/hook/hush-hush"

    def of(self, event):
        return [message for message in self.messages if message["event"] == event]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status = self.server.statuses.pop(0) if self.server.statuses else self.server.status
        if status == 200:
            self.server.messages.append(body)
        self.send_response(status)
        self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def receiver(monkeypatch):
    with Receiver() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("HOOK", server.address)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setattr("ids_pipeline.resources.outbox.PAUSES", (0, 0, 0))
        yield server
        server.shutdown()
