"""Whatever goes wrong, the next run ends with the result of an undisturbed one."""

import resource
import shutil
import signal
import subprocess
import sys
import time

import pytest

from ids_pipeline.flows import parsing
from ids_pipeline.flows.simulation import simulate
from ids_pipeline.home import Home

MOMENTS = (
    *(f"store/{kind}/*" for kind in ("file", "clean", "split", "balanced", "features")),
    "store/.scratch/tuning-*/trials.jsonl",
    *(f"store/{kind}/*" for kind in ("model", "evaluation")),
    "detectors/x/**/*partial*",
    "warehouse/.master.duckdb",
)
"""Each appears when a stage has begun to write."""

RESULT = """
SELECT macro_f1, champion_version, recipe,
    (SELECT list((params, value) ORDER BY number) FROM trials WHERE run_id = l.run_id)
FROM leaderboard l JOIN models USING (run_id) WHERE is_champion
"""


@pytest.fixture(scope="module")
def prepared(flows_file, write):
    def prepare(home):
        write(home, "x", data="flows.csv", budget={"trials": 6})
        shutil.copy(flows_file, home.root)
        return home

    return prepare


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory, prepared, ask):
    home = prepared(Home(tmp_path_factory.mktemp("undisturbed")))
    ask(home, "run", "x")
    [result] = ask(home, "sql", RESULT)
    return [result]


def start(home, limit=lambda: None):
    def prepare():
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        limit()

    command = [sys.executable, "-m", "ids_pipeline", "--home", home.root, "run", "x"]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, preexec_fn=prepare)


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_run_stopped_in_each_stage_resumes(home, prepared, undisturbed, ask, how):
    prepared(home)
    for moment in MOMENTS:
        with start(home) as run:
            while not any(home.root.glob(moment)) and run.poll() is None:
                time.sleep(0.001)
            run.send_signal(how)
            messages = run.communicate(timeout=120)[1]
        assert (run.returncode, "Traceback" in messages) == (130 if how == signal.SIGINT else -how, False), messages
    ask(home, "run", "x")
    assert ask(home, "sql", RESULT) == undisturbed


@pytest.mark.slow
def test_a_run_that_cannot_write_loses_nothing(home, prepared, undisturbed, ask):
    """A limit on the size of files fails writes as a full disk does."""
    ask(prepared(home), "run", "x", "--until", "clean")
    for size in (100_000, 300_000, 600_000):
        with start(home, lambda size=size: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))) as run:
            messages = run.communicate(timeout=120)[1]
        assert (run.returncode, "Traceback" in messages) == (1, False), messages
        assert not list(home.root.rglob(".partial-*"))
    ask(home, "run", "x")
    assert ask(home, "sql", RESULT) == undisturbed


@pytest.mark.slow
def test_two_runs_at_once_give_one_result(home, prepared, undisturbed, ask):
    with start(prepared(home)) as first, start(home) as second:
        messages = [run.communicate(timeout=240)[1] for run in (first, second)]
    assert (first.returncode, second.returncode) == (0, 0), messages
    assert sum("tuning ..." in each for each in messages) == 1
    assert ask(home, "sql", RESULT) == undisturbed


def test_a_file_that_changes_while_it_is_read_is_not_cached(
    home, prepared, flows_file, undisturbed, cli, ask, monkeypatch
):
    parse = parsing.parse_file

    def parse_after_a_change(path, *arguments, **options):
        simulate(500, path, seed=1)
        return parse(path, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(parsing, "parse_file", parse_after_a_change)
        status, _, err = cli(prepared(home), "run", "x")
    assert (status, "changed while it was being read" in err) == (2, True)
    shutil.copy(flows_file, home.root)
    ask(home, "run", "x")
    assert ask(home, "sql", RESULT) == undisturbed
