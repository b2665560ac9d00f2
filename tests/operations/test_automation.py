from dataclasses import replace
from datetime import UTC, datetime

import dagster as dg
import pytest

from ids_pipeline.assets.experiment import UNATTENDED_TAG
from ids_pipeline.assets.requests import TASK_TAG
from ids_pipeline.definitions import definitions_for
from ids_pipeline.home import PORT_VARIABLE
from ids_pipeline.resources.ledger import Entry, Ledger
from ids_pipeline.resources.store import Store
from ids_pipeline.stages.data import raw

WEEKLY = {"cron": "0 3 * * 1", "timezone": "Europe/Berlin"}


@pytest.fixture
def instance(monkeypatch):
    monkeypatch.delenv(PORT_VARIABLE, raising=False)
    with dg.instance_for_test() as made:
        yield made


@pytest.fixture
def daemon(trained, make_run, quick, instance):
    """Ticks by hand. Each requested run is recorded as ended in `status`; returns the tasks that were requested."""

    class Daemon:
        def load(self, **settings):
            make_run(trained, "net", **quick | settings)
            self.definitions = definitions_for(trained)

        def sense(self, name="changes", status=dg.DagsterRunStatus.SUCCESS):
            context = dg.build_sensor_context(instance, definitions=self.definitions)
            return self.record(self.definitions.resolve_sensor_def(name).evaluate_tick(context), status)

        def fire(self):
            context = dg.build_schedule_context(instance, repository_def=self.definitions.get_repository_def())
            tick = self.definitions.resolve_schedule_def("retrain_net").evaluate_tick(context)
            return self.record(tick, dg.DagsterRunStatus.SUCCESS)

        def record(self, tick, status):
            for request in tick.run_requests:
                assert UNATTENDED_TAG in request.tags
                instance.add_run(dg.DagsterRun(request.job_name, tags=request.tags, status=status))
                self.stages = [key.path[1] for key in request.asset_selection]
            return [request.tags[TASK_TAG] for request in tick.run_requests]

    return Daemon()


def test_only_experiments_that_ask_run_unattended(daemon):
    daemon.load()
    assert daemon.sense() == []
    assert not daemon.definitions.schedules


def test_watching_retrains_once_for_each_change(daemon, trained, put, week):
    daemon.load(watch=True)
    assert (daemon.sense(), daemon.sense()) == (["train.net"], [])
    put(trained, "data/1.csv.part", week(1).head(5))
    assert daemon.sense() == []
    put(trained, "data/1.csv", week(1).head(5))
    assert (daemon.sense(), daemon.sense()) == (["train.net"], [])
    daemon.load(watch=True, seed=1)
    assert daemon.sense() == ["train.net"]


def test_a_file_that_is_being_written_is_not_read(daemon, trained, put, week, make_run, quick, monkeypatch):
    changing = put(trained, "data/1.csv", week(1).head(5))
    for module in ("resources.arrivals", "stages.data"):
        monkeypatch.setattr(f"ids_pipeline.{module}.is_settled", lambda path, seconds: path != changing)
    daemon.load(watch=True, schedule=WEEKLY)
    assert (daemon.sense(), daemon.fire()) == ([], ["train.net"])
    unattended = replace(make_run(trained, "net", **quick), unattended=True)
    assert [file["file"] for file in raw(unattended.cells[0]).summary["files"]] == ["0.csv"]


def test_a_schedule_skips_when_nothing_changed_and_drift_brings_it_forward(daemon, trained, put, week):
    daemon.load(schedule=WEEKLY, drift={"retrain": True})
    assert daemon.definitions.resolve_schedule_def("retrain_net").execution_timezone == "Europe/Berlin"
    assert (daemon.sense(), daemon.fire(), daemon.fire()) == ([], ["train.net"], [])
    put(trained, "data/1.csv", week(1).head(5))
    assert daemon.sense() == []
    drifted = Entry(sha256="1", file="a.csv", scored_at=datetime.now(UTC), version=1, drift="Flow_Duration")
    Ledger(trained.operations("net")).add(drifted)
    assert (daemon.sense(), daemon.sense()) == (["train.net"], [])


def test_an_inbox_asks_for_scoring_alone_and_a_crashed_run_is_repeated(daemon, trained, put, week, monkeypatch):
    daemon.load(inbox="inbox")
    assert daemon.sense() == []
    put(trained, "inbox/a.csv", week(1).head(5))
    assert (daemon.sense(status=dg.DagsterRunStatus.FAILURE), daemon.sense()) == (["score.net"], [])
    assert daemon.stages == ["inbox", "incidents"]
    monkeypatch.setattr("ids_pipeline.assets.requests.RETRY_SECONDS", 0)
    assert (daemon.sense(), daemon.sense()) == (["score.net"], [])


def test_a_killed_run_is_closed_and_a_live_one_is_not(daemon, trained, instance):
    daemon.load(watch=True)
    daemon.sense(status=dg.DagsterRunStatus.STARTED)
    with Store(trained.store).in_use("net"):
        daemon.sense("upkeep")
    assert not instance.get_runs()[0].is_finished
    daemon.sense("upkeep")
    assert instance.get_runs()[0].is_failure


def test_a_bad_file_leaves_the_others_running(daemon, trained):
    (trained.experiments / "cron.yaml").write_text("{data: x.csv, schedule: '99 3 * * *'}")
    (trained.experiments / "torn.yaml").write_text("data: [")
    (trained.experiments / "empty.yaml").write_text("{data: absent, watch: true, inbox: absent}")
    daemon.load(watch=True)
    assert daemon.sense() == ["train.net"]
    invalid = {key.path[1] for key in daemon.definitions.resolve_all_asset_keys() if key.path[0].startswith("invalid")}
    assert invalid == {"cron", "torn"}
