"""Against real `dask scheduler` and `dask worker` processes on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from ids_pipeline.errors import InputError, PipelineError
from ids_pipeline.flows.folds import ALL
from ids_pipeline.home import Home
from ids_pipeline.models import requirements
from ids_pipeline.models.model import Model, fit_final, prepare
from ids_pipeline.models.recipe import Recipe
from ids_pipeline.search.allowance import Allowance
from ids_pipeline.search.context import Context
from ids_pipeline.search.settings import ComputeSettings, TunerSettings
from ids_pipeline.search.trial import Request, Terms
from ids_pipeline.search.tuning import tune
from ids_pipeline.stages.model import model
from ids_pipeline.stages.search import features, screening, tuning
from ids_pipeline.stages.searching import require

dask = pytest.importorskip("dask")
distributed = pytest.importorskip("distributed")

from ids_pipeline.resources.cluster import backend, boosting, connection, desk, shares, versions  # noqa: E402

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
SEARCHES = {
    "split": {"folds": 2},
    "balance": {"max_rows": 100},
    "features": {"method": "bat", "proposals": 8, "population": 4, "rows": 100},
    "screening": {"families": ["xgboost", "decision-tree"], "rows": 200},
    "tuner": {"rows": 300},
    "budget": {"trials": 5},
}
BOOSTING = {
    "split": {"folds": 2},
    "balance": {"max_rows": 100},
    "features": "anova",
    "model": {"family": "xgboost", "params": {"rounds": 3}},
    "tuner": "none",
    "budget": {"trials": 1},
}


def until(condition):
    for _ in range(1200):
        if found := condition():
            return found
        time.sleep(0.1)
    raise TimeoutError


class Processes:
    def __init__(self, folder, stack, protocol, environment):
        self.folder, self.stack, self.environment, self.workers = folder, stack, environment, {}
        file = folder / "scheduler.json"
        self.scheduler = self.start("scheduler", "--port", "0", "--protocol", protocol, "--scheduler-file", file)
        self.address = json.loads(until(lambda: file.exists() and file.read_text()))["address"]
        self.client = stack.enter_context(distributed.Client(self.address, set_as_default=False))

    def start(self, *arguments, **environment):
        command = [Path(sys.executable).with_name("dask"), *arguments, *LOOPBACK]
        variables = os.environ | self.environment | environment | {"DASK_TEMPORARY_DIRECTORY": str(self.folder)}
        process = self.stack.enter_context(subprocess.Popen(command, env=variables, cwd=self.folder))
        self.stack.callback(process.kill)
        return process

    def add_worker(self, threads=1, **environment):
        process = self.start("worker", self.address, "--no-nanny", "--nthreads", str(threads), **environment)
        (address,) = until(lambda: connection.Cluster(self.address).running().keys() - self.workers.keys())
        self.workers[address] = process
        return address

    def kill(self, address):
        self.workers.pop(address).kill()
        until(lambda: address not in self.client.nthreads())

    def sendings(self):
        return sum(event["action"] == "scatter" for _, event in self.client.get_events("all"))


@contextmanager
def started(folder, protocol="tcp", environment=None):
    with ExitStack() as stack:
        processes = Processes(folder, stack, protocol, environment or {})
        stack.callback(lambda: (client := connection._clients.pop(processes.address, None)) and client.close())
        yield processes


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    with started(tmp_path_factory.mktemp("cluster")) as processes:
        processes.add_worker()
        processes.add_worker(threads=2)
        yield processes


@pytest.fixture
def cluster(live):
    return connection.Cluster(live.address)


@pytest.fixture
def nobody(monkeypatch):
    """A port that is ours, and on which nothing listens."""
    monkeypatch.setattr(connection, "CONNECT_SECONDS", 0.5)
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"tcp://127.0.0.1:{held.getsockname()[1]}"


def recipe(folds, family="decision-tree", **params):
    return Recipe(features=tuple(folds.header.coding.names[:12]), family=family, params=params)


@pytest.mark.parametrize("address", ["", "localhost", "http://a:80", "tcp://a:0", "tcp://a:70000", "tcp://a:1/b"])
def test_an_address_needs_a_host_and_a_port(address):
    with pytest.raises(ValueError, match="such as tcp://"):
        ComputeSettings(scheduler=address)


def test_the_final_fit_leaves_tls_only_when_asked():
    assert ComputeSettings(scheduler="a:1").spreads_fit("xgboost")
    assert ComputeSettings(scheduler="tls://[::1]:1", final_fit="cluster").spreads_fit("xgboost")
    assert not ComputeSettings(scheduler="tls://a:1").spreads_fit("xgboost")
    assert not ComputeSettings(scheduler="a:1", final_fit="local").spreads_fit("xgboost")
    assert not ComputeSettings(scheduler="a:1").spreads_fit("lightgbm")
    assert not ComputeSettings().spreads_fit("xgboost")
    with pytest.raises(ValueError, match="needs a `scheduler`"):
        ComputeSettings(final_fit="cluster")


def test_a_missing_extra_is_named_before_any_work(home, make_run, monkeypatch):
    monkeypatch.setitem(requirements.EXTRAS, "distributed", "not_installed")
    with pytest.raises(InputError, match=r"\.\[distributed\]"):
        require(make_run(home, "far", data="flows.csv", compute={"scheduler": "a:1"}).experiment)


def test_an_unreachable_scheduler_is_asked_once(nobody):
    cluster, errors = connection.Cluster(nobody), []
    for _ in range(2):
        with pytest.raises(InputError, match=f"{nobody} cannot be reached") as raised:
            cluster.workers([])
        errors.append(raised.value)
    assert errors[0] is errors[1]


@pytest.mark.slow
def test_every_search_gives_the_local_trials(live, tmp_path, flows_file, make_run):
    def tables(name, **compute):
        cell = make_run(Home(tmp_path / name), name, data=flows_file, compute=compute, **SEARCHES).cells[0]
        kept = {"selection_trials": features, "screening": screening, "trials": tuning}
        return [stage(cell).table(table).drop("seconds").to_dicts() for table, stage in kept.items()]

    before = live.sendings()
    assert tables("spread", scheduler=live.address) == tables("local")
    assert 3 < live.sendings() - before <= 3 * len(live.workers)


@pytest.mark.slow
def test_a_worker_killed_mid_search_is_replaced_and_changes_no_trial(live, cluster, small_folds, tmp_path, monkeypatch):
    def trials(name, connect=None):
        (tmp_path / name).mkdir()
        context = Context(small_folds, tmp_path / name, connect=connect)
        tuned = tune(context, [recipe(small_folds)], TunerSettings(), Allowance(trials=13))
        return [(trial.recipe, trial.outcome.state, trial.outcome.curve) for trial in tuned.trials]

    victim, served, submit = min(live.workers), [], backend.ClusterBackend._submit

    def fatal(self, address, requests):
        served.append(address)
        if address != victim or served.count(victim) < 3:
            return submit(self, address, requests)
        live.client.run(lambda: desk._turn.acquire(), workers=[victim])  # It cannot finish before it dies.
        future = submit(self, address, requests)
        until(lambda: live.client.processing()[victim])
        live.kill(victim)
        live.add_worker()
        return future

    monkeypatch.setattr(backend.ClusterBackend, "_submit", fatal)
    before = live.sendings()
    assert trials("spread", lambda *held: backend.ClusterBackend(cluster, *held)) == trials("local")
    assert set(served) == {victim, *live.workers}
    assert live.sendings() - before == 3


def test_a_trial_that_keeps_losing_workers_ends_the_run_without_a_score():
    work = backend.Batch([Request(Recipe(features=("a",), family="knn"), Terms())], [])
    for _ in range(backend.MOST_LOSSES - 1):
        work.put_back([0])
    with pytest.raises(PipelineError, match="one trial of knn"):
        work.put_back([0])


@pytest.mark.slow
@pytest.mark.parametrize("skew", [-7200, 7200])
def test_deadlines_hold_when_the_clocks_disagree(cluster, small_folds, monkeypatch, skew):
    monkeypatch.setattr(desk, "time", SimpleNamespace(time=lambda: time.time() + skew))
    batch = [Request(recipe(small_folds), Terms(), deadline=time.time() + skew + left) for left in (600, -1)]
    in_time, late = backend.ClusterBackend(cluster, small_folds, "macro-f1").score(batch)
    assert (in_time.outcome.state, late) == ("complete", None)


@pytest.mark.slow
def test_each_worker_holds_only_its_share_of_the_rows(live, small_folds, monkeypatch):
    monkeypatch.setattr(shares, "PIECE_ROWS", 500)
    rows = prepare(recipe(small_folds, "xgboost"), small_folds, ALL, 1).task.train
    arrays = shares.spread(live.client, rows, list(live.workers))
    for array, expected in zip(arrays, (rows.X, rows.y[:, None], rows.weight[:, None]), strict=True):
        blocks = sorted(distributed.futures_of(array), key=lambda block: block.key)
        np.testing.assert_array_equal(np.concatenate(live.client.gather(blocks)), expected)
        assert [list(live.client.who_has([block])[block.key]) for block in blocks] == [[each] for each in live.workers]
        assert np.ptp(array.chunks[0]) <= 1


@pytest.mark.slow
def test_the_spread_fit_is_an_ordinary_model_like_the_local_one(live, cluster, small_folds, tmp_path):
    """Even after an interrupted fit has left the workers locked."""
    assert boosting._tracker(live.client).tracker_host_ip == "127.0.0.1"
    assert distributed.MultiLock(list(live.workers), live.client).acquire()
    chosen = recipe(small_folds, "xgboost", rounds=5, max_depth=3)
    (spread, workers), local = (
        boosting.fit_on_cluster(cluster, chosen, small_folds, 1),
        fit_final(chosen, small_folds, 1),
    )
    spread.save(tmp_path / "model")
    X = small_folds.real.X[:, :12]
    assert (spread.header, spread.estimator.settled, workers) == (local.header, {"rounds": 5}, 2)
    assert np.abs(Model.load(tmp_path / "model").predict_proba(X) - local.predict_proba(X)).mean() < 0.005
    until(lambda: not any(str(key).startswith("dict-") for key in live.client.who_has()))


@pytest.mark.slow
def test_the_store_keeps_the_two_fits_apart_and_a_rerun_never_connects(live, nobody, home, flows_file, make_run):
    def fitted(**compute):
        return model(make_run(home, "fit", data=flows_file, compute=compute, **BOOSTING).cells[0])

    spread, local = fitted(scheduler=live.address), fitted()
    assert spread.summary["cluster_workers"] == 2 and "cluster_workers" not in local.summary
    assert fitted(scheduler=nobody).path == spread.path != local.path
    assert fitted(scheduler=nobody, final_fit="local").path == local.path


@pytest.mark.slow
def test_a_worker_with_another_version_is_refused(live, cluster, tmp_path):
    folder = tmp_path / "ids_pipeline-99.0.dist-info"
    folder.mkdir()
    (folder / "METADATA").write_text("Name: ids-pipeline\nVersion: 99.0\n")
    odd = live.add_worker(PYTHONPATH=str(tmp_path))
    try:
        with pytest.raises(InputError, match=f"worker {odd} has ids-pipeline 99.0, but this machine has"):
            cluster.workers([])
    finally:
        live.kill(odd)


@pytest.mark.slow
def test_workers_need_the_libraries_in_use_and_no_others(cluster, monkeypatch):
    installed = versions.library_versions
    monkeypatch.setattr(versions, "library_versions", lambda name: installed(name) | {"only-here": "1.0+cpu"})
    assert len(cluster.workers(["xgboost"])) == 2
    with pytest.raises(InputError, match=r"has no only-here, but this machine has only-here 1\.0\. "):
        cluster.workers(["only-here"])


@pytest.mark.slow
def test_tls_comes_from_the_configuration_of_dask(tmp_path, small_folds, monkeypatch):
    """Also a cluster without workers, and a scheduler that goes away."""
    pytest.importorskip("cryptography")
    made = distributed.Security.temporary()
    keys = {
        f"{role}.{part}": getattr(made, f"tls_client_{part}")
        for role in ("client", "scheduler", "worker")
        for part in ("key", "cert")
    }
    tls = {f"distributed.comm.tls.{key}": value for key, value in (keys | {"ca-file": made.tls_ca_file}).items()}
    environment = {"DASK_" + key.upper().replace(".", "__").replace("-", "_"): value for key, value in tls.items()}
    monkeypatch.setattr(connection, "FIRST_WORKER_SECONDS", 0)
    with dask.config.set(tls), started(tmp_path, "tls", environment) as live:
        with dask.config.set(dict.fromkeys(tls)), pytest.raises(InputError, match="certificates"):
            connection.Cluster(live.address).workers([])
        with pytest.raises(InputError, match="has no running workers"):
            connection.Cluster(live.address).workers([])
        assert live.add_worker().startswith("tls://")
        scorer = backend.ClusterBackend(connection.Cluster(live.address), small_folds, "macro-f1")
        batch = [Request(recipe(small_folds), Terms())]
        assert next(scorer.score(batch)).outcome.state == "complete"
        live.scheduler.kill()
        with pytest.raises(PipelineError, match="was lost"):
            next(scorer.score(batch))
