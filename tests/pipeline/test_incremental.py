import json
import shutil

import pytest

from ids_pipeline.flows.simulation import simulate
from ids_pipeline.home import Home

UPSTREAM = {"raw", "clean", "split", "balanced", "features"}


@pytest.fixture(scope="module")
def finished(tmp_path_factory, flows_file, write, ask):
    home = Home(tmp_path_factory.mktemp("finished"))
    (home.root / "data").mkdir()
    shutil.copy(flows_file, home.root / "data")
    write(home, "week", data="data")
    assert ask(home, "run", "week")["reused"] == []
    return home


@pytest.fixture
def home(finished, tmp_path, ask):
    """A copy, so each test also shows that a home works in another place."""
    copy = Home(shutil.copytree(finished.root, tmp_path / "copy", symlinks=True))
    ask(copy, "sql", "SELECT 1")
    return copy


def computed(result):
    return {key.partition("/")[2] for key in result["computed"]}


def test_touching_a_file_recomputes_nothing(home, ask):
    (home.root / "data" / "flows.csv").touch()
    result = ask(home, "run", "week")
    assert result["computed"] == []
    assert {"week/raw", "week/model", "week/warehouse"} <= set(result["reused"])
    assert len(ask(home, "sql", "FROM runs")) == 1


def test_another_tuner_recomputes_the_model_and_what_follows_and_going_back_recomputes_no_model(home, write, ask):
    [first] = ask(home, "sql", "FROM leaderboard")
    write(home, "week", data="data", tuner="random")
    changed = computed(ask(home, "run", "week"))
    assert {"model", "evaluation", "warehouse"} <= changed
    assert not changed & UPSTREAM
    write(home, "week", data="data")
    assert "model" not in computed(ask(home, "run", "week"))
    assert [row["run_id"] for row in ask(home, "sql", "FROM leaderboard")] == [first["run_id"]]
    assert len(ask(home, "sql", "FROM results")) == 2


def test_experiments_share_upstream_work(home, write, ask):
    write(home, "tree", data="data", model="decision-tree")
    assert not computed(ask(home, "run", "tree")) & UPSTREAM
    assert {row["model"] for row in ask(home, "sql", "FROM leaderboard")} == {"xgboost", "decision-tree"}


def test_a_new_file_is_the_only_one_parsed(home, cli):
    simulate(500, home.root / "data" / "more.csv", seed=1)
    status, out, err = cli(home, "run", "week", "--until", "clean", "--json")
    assert (status, computed(json.loads(out)), err.count("file ...")) == (0, {"raw", "clean"}, 1)


def test_a_damaged_cache_is_rebuilt_and_changes_no_result(home, ask):
    next(home.store.glob("balanced/*/real_X.npy")).write_bytes(b"broken")
    shutil.rmtree(next(home.store.glob("split/*")))
    assert computed(ask(home, "run", "week")) == {"split", "balanced"}


def test_every_figure_traces_to_its_origins(home, ask):
    [row] = ask(home, "sql", "SELECT * FROM leaderboard JOIN runs USING (run_id) JOIN files USING (run_id)")
    assert len(row["sha256"]) == 64
    assert json.loads(row["settings"])["budget"]["trials"] == 2
    assert {"xgboost", "polars", "ids-pipeline"} <= json.loads(row["libraries"]).keys()
    [stored] = ask(home, "sql", "SELECT avg((label = prediction)::INT) AS accuracy FROM predictions")
    assert stored["accuracy"] == pytest.approx(row["accuracy"])
    assert ask(home, "sql", "SELECT count(*) AS n FROM flows.week WHERE __side = 'test'") == [{"n": row["test_rows"]}]
    for table in ("datasets", "dropped_columns", "check_results", "selected_features", "trials", "models"):
        assert ask(home, "sql", f"FROM {table} WHERE run_id = '{row['run_id']}'"), table


def test_gc_frees_only_what_is_superseded_and_only_when_told(home, write, cli, ask):
    write(home, "week", data="data", seed=1)
    ask(home, "run", "week")
    ask(home, "sql", "CREATE TABLE mine AS SELECT 1 AS x")
    assert "store/model/" in cli(home, "gc")[1]
    assert len(list(home.store.glob("model/*"))) == 2
    (home.store / "photos" / "summer").mkdir(parents=True)
    cli(home, "gc", "--yes")
    assert (home.store / "photos" / "summer").exists()
    assert len(list(home.store.glob("model/*"))) == 1
    assert ask(home, "run", "week")["computed"] == []
    assert len(ask(home, "sql", "SELECT DISTINCT run_id FROM predictions, mine")) == 2
    assert cli(home, "rollback", "week")[0] == 0
