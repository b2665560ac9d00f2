import json
import resource
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import duckdb
import polars as pl
import pytest

from ids_pipeline.errors import PipelineError
from ids_pipeline.home import Home
from ids_pipeline.resources.warehouse import Warehouse

SHELL = """
import sys, duckdb
database = duckdb.connect(sys.argv[1])
for line in sys.stdin:
    print(database.execute(line).fetchall(), flush=True)
database.close()
"""


@contextmanager
def shell(path):
    """A stock client in another process, holding the file open for writing."""
    with subprocess.Popen([sys.executable, "-c", SHELL, path], stdin=-1, stdout=-1, text=True) as process:

        def ask(query):
            print(query, file=process.stdin, flush=True)
            return process.stdout.readline().strip()

        ask("SELECT 1")
        yield ask


def add(home, name):
    warehouse = Warehouse(home)
    rows = pl.DataFrame({"run_id": [name]})
    warehouse.record(name, {"runs": rows, "predictions": rows})
    warehouse.publish()
    return warehouse


@pytest.fixture
def query(cli):
    def ask(home, text):
        status, out, err = cli(home, "sql", text, "--format", "json")
        assert status == 0, err
        return json.loads(out)

    return ask


def test_an_open_shell_blocks_nothing_and_loses_nothing(home, query):
    with shell(add(home, "a").database) as ask:
        ask("CREATE TABLE before AS SELECT 1 AS x")
        assert query(home, "SELECT count(*) AS n FROM runs") == [{"n": 1}]
        add(home, "b")
        ask("CREATE TABLE after AS SELECT 2 AS x; CREATE VIEW seen AS SELECT run_id FROM runs")
        assert query(home, "SELECT count(*) AS n FROM runs") == [{"n": 2}]
    add(home, "c")
    assert query(home, "FROM before UNION ALL FROM after") == [{"x": 1}, {"x": 2}]
    assert len(query(home, "FROM seen")) == 3
    assert len(list((home.warehouse / "generations").iterdir())) == 1


def test_two_tables_of_one_name_both_survive(home):
    with shell(add(home, "a").database) as first:
        first("CREATE TABLE notes AS SELECT 'first' AS x")
        with shell(add(home, "b").database) as second:
            second("CREATE TABLE notes AS SELECT 'second' AS x")
    add(home, "c")
    files = (home.warehouse / "generations").glob("*.duckdb")
    assert {duckdb.connect(file, True).sql("FROM notes").fetchall()[0][0] for file in files} == {"first", "second"}


def test_tables_and_views_made_through_sql_last(home, query):
    add(home, "a")
    query(home, "CREATE TABLE mine AS SELECT run_id FROM runs; CREATE VIEW live AS SELECT run_id FROM runs")
    add(home, "b")
    assert query(home, "FROM mine") == [{"run_id": "a"}]
    assert len(query(home, "FROM live")) == 2
    with shell(home.warehouse / "user.duckdb"):
        assert len(query(home, "FROM runs")) == 2


def test_sql_cannot_change_results_and_reports_mistakes(home, cli, query):
    add(home, "a")
    assert cli(home, "sql", "DELETE FROM runs")[0] == 2
    status, _, err = cli(home, "sql", "FROM leaderbord")
    assert (status, "leaderboard" in err) == (2, True)
    assert len(query(home, "FROM runs")) == 1


def test_formats_keep_text_as_text(home, cli):
    text = "SELECT '=1+1' AS a, '[bold]x' AS b, -2.5 AS c, 'nan'::DOUBLE AS d"
    assert cli(home, "sql", text, "--format", "csv")[1] == "a,b,c,d\n'=1+1,[bold]x,-2.5,nan\n"
    assert json.loads(cli(home, "sql", text, "--format", "json")[1]) == [
        {"a": "=1+1", "b": "[bold]x", "c": -2.5, "d": None}
    ]
    assert "[bold]x" in cli(home, "sql", text)[1]


def test_runs_that_finish_at_once_are_all_published(home, query):
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda name: add(home, name), "abc"))
    assert query(home, "SELECT list(run_id ORDER BY run_id) AS ids FROM runs") == [{"ids": ["a", "b", "c"]}]


@pytest.mark.parametrize("keep_links", [True, False])
def test_a_moved_home_still_answers(home, tmp_path, query, keep_links):
    add(home, "a")
    moved = Home(shutil.copytree(home.root, tmp_path / "it's [moved]", symlinks=keep_links))
    shutil.rmtree(home.root)
    assert query(moved, "SELECT run_id FROM predictions") == [{"run_id": "a"}]


def test_damaged_databases_are_rebuilt_from_the_results(home, query):
    warehouse = add(home, "a")
    for path in (warehouse.database, home.warehouse / ".master.duckdb"):
        path.write_bytes(b"not a database")
    assert len(query(home, "FROM runs")) == 1


@pytest.mark.parametrize("size", [100_000, 600_000])
def test_a_full_disk_leaves_the_last_publication_and_users_tables(home, query, size):
    """A limit on the size of files fails writes as a full disk does."""
    add(home, "first")
    link = home.warehouse / "warehouse.duckdb"
    with duckdb.connect(link) as database:
        database.execute("CREATE TABLE mine AS SELECT 1 AS x")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        with pytest.raises(PipelineError, match="was left as it was"):
            add(home, "second")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    with duckdb.connect(link, read_only=True) as database:
        assert database.execute("SELECT count(*) FROM runs, mine").fetchall() == [(1,)]
    assert query(home, "SELECT count(*) AS n FROM runs, mine") == [{"n": 2}]


def test_a_stock_client_opens_it_and_every_table_is_described(home):
    with duckdb.connect(add(home, "a").database, read_only=True) as database:
        [(tags,)] = database.sql("SELECT tags FROM duckdb_databases() WHERE path IS NOT NULL").fetchall()
        described = database.sql(
            "SELECT table_name, table_comment FROM information_schema.tables WHERE table_schema = 'main'"
        )
        assert [name for name, comment in described.fetchall() if not comment] == []
    assert tags["storage_version"].startswith("v1.0.0")
