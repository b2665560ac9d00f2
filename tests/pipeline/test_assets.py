import json

import dagster as dg
import polars as pl
import pytest

from ids_pipeline.assets.experiment import experiment_assets
from ids_pipeline.assets.running import instance
from ids_pipeline.assets.session import Session
from ids_pipeline.atomic import write_text
from ids_pipeline.config.files import load
from ids_pipeline.definitions import definitions_for
from ids_pipeline.starter import EVERYTHING, copy_missing


def graph(home, name):
    specs = definitions_for(home).resolve_all_asset_specs()
    return {spec.key.path[1]: spec for spec in specs if spec.key.path[0] == name}


def test_the_graph(home):
    copy_missing(home, *EVERYTHING)
    dg.Definitions.validate_loadable(definitions_for(home))
    assets = graph(home, "demo")
    assert {name: sorted(dep.asset_key.path[1] for dep in spec.deps) for name, spec in assets.items()} == {
        "raw": [],
        "clean": ["raw"],
        "split": ["clean"],
        "audit": ["split"],
        "balanced": ["split"],
        "features": ["balanced"],
        "model": ["features"],
        "evaluation": ["model"],
        "alarms": ["evaluation"],
        "champion": ["evaluation"],
        "warehouse": ["alarms", "audit", "champion"],
        "report": ["alarms", "audit"],
    }
    assert all("synthetic" in spec.description for spec in assets.values())


def test_a_changed_setting_keeps_the_keys_and_makes_only_its_asset_stale(home, write):
    write(home, "x", data="a.csv")
    before = graph(home, "x")
    write(home, "x", data="a.csv", tuner="random")
    after = graph(home, "x")
    assert before.keys() == after.keys()
    assert {name for name in before if before[name].code_version != after[name].code_version} == {"model", "report"}


def test_a_bad_file_does_not_hide_the_others(home, write):
    write(home, "good", data="a.csv")
    write_text(home.experiments / "bad.yaml", "data: a.csv\nmodle: x")
    assert "raw" in graph(home, "good")
    assert "Did you mean 'model'" in graph(home, "invalid experiment files")["bad"].description


@pytest.fixture
def refused(home, flows_file, write):
    """A third of the rows hold a damaged number."""
    flows = pl.read_csv(flows_file, infer_schema=False)
    damaged = pl.when(pl.int_range(pl.len()) % 3 == 0).then(pl.lit("5.864.748")).otherwise("Flow_Duration")
    write_text(home.root / "bad.csv", flows.with_columns(Flow_Duration=damaged).write_csv())
    write(home, "x", data="bad.csv")
    return home


def test_refused_data_exits_3_is_recorded_and_shows_in_dagster(refused, cli, ask):
    status, _, err = cli(refused, "run", "x")
    assert (status, "Traceback" in err, "rejected" in err) == (3, False, True)
    assert cli(refused, "run", "x", "--until", "clean")[0] == 3
    assert ask(refused, "sql", "SELECT status FROM runs") == [{"status": "refused"}]
    assert ask(refused, "sql", "SELECT count(*) AS n, min(line) AS line FROM rejected_rows") == [{"n": 1000, "line": 2}]
    assert ask(refused, "sql", "FROM check_results WHERE blocking AND NOT passed")
    assert ask(refused, "sql", "FROM leaderboard") == []
    with instance(refused) as dagster:
        assert [run.status for run in dagster.get_runs()] == [dg.DagsterRunStatus.FAILURE] * 2


@pytest.mark.parametrize("stage", ["split", "model"])
def test_refused_data_cannot_be_used_by_materialising_a_later_asset_alone(refused, gate, stage):
    result = dg.materialize(
        [experiment_assets("x", load(refused, "x"))],
        selection=[dg.AssetKey(["x", stage])],
        resources={"session": Session(refused, gate=gate)},
        raise_on_error=False,
    )
    assert not result.success
    assert not result.get_asset_materialization_events()
    assert not (refused.store / "split").exists()


def test_keep_overrides_cleaning_and_the_gate_and_marks_the_result(home, flows_file, write, cli, ask):
    write(home, "x", data={"files": flows_file, "keep": ["Src_Port", "Fwd_PSH_Flags"]})
    status, out, err = cli(home, "run", "x")
    assert status == 0, err
    assert "kept by hand: Src_Port" in out
    assert "Src_Port" in ask(home, "sql", "FROM leaderboard")[0]["kept_by_hand"]


def test_cells_share_work_and_one_failure_stops_no_other(home, flows_file, write, cli, ask):
    models = {"broken": {"family": "decision-tree", "params": {"max_depth": -1}}, "tree": "decision-tree"}
    write(home, "x", data=flows_file, tuner="none", grid={"model": models, "balance": ["none", "weights"]})
    status, out, err = cli(home, "run", "x", "--json")
    assert (status, "max_depth" in err) == (2, True)
    assert json.loads(out)["metrics"]["x"]["macro_f1"] > 0.5
    assert [len(list(home.store.glob(f"{stage}/*"))) for stage in ("split", "balanced", "model")] == [1, 2, 2]
    assert sorted(row["status"] for row in ask(home, "sql", "FROM runs")) == ["done", "done", "failed", "failed"]
    [best] = ask(home, "sql", "FROM leaderboard")
    assert best["validation_score"] == max(row["validation_score"] for row in ask(home, "sql", "FROM cells"))


def test_a_damaged_test_file_fails_the_gate_too(refused, flows_file, write, cli):
    write(refused, "x", data={"files": flows_file, "test": "bad.csv"})
    status, out, err = cli(refused, "run", "x")
    assert (status, "test files' rows" in err) == (3, True)
    assert "1,000 rows are left out" in out
