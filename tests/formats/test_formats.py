"""Each archive is a home that a release wrote from synthetic flows, less what it can rebuild. All must keep opening.

For a new format: in an empty home run `simulate --rows 400 --output flows.csv`, the archived experiment `old`,
`score old flows.csv --output scored.parquet` and `sql 'CREATE TABLE notes AS SELECT 1 AS x'`; then archive the same
paths as the last archive has.
"""

import json
import shutil
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from ids_pipeline import load_detector

ARCHIVES = sorted(Path(__file__).parent.glob("home-*.tar.xz"))


@pytest.fixture(params=ARCHIVES, ids=lambda path: path.name)
def old(request, home):
    shutil.unpack_archive(request.param, home.root)
    return home


def test_an_old_home_scores_answers_and_retrains(old, cli):
    def query(text):
        return json.loads(cli(old, "sql", text, "--format", "json")[1])

    scored = load_detector("old", home=old.root).score(pl.read_csv(old.root / "flows.csv", infer_schema=False))
    assert_frame_equal(scored, pl.read_parquet(old.root / "scored.parquet"))
    [before] = query("SELECT run_id, champion_version, test_rows FROM leaderboard, notes")
    assert query("SELECT count(*) AS n FROM predictions") == [{"n": before["test_rows"]}]
    assert query("FROM scored_files")
    assert cli(old, "run", "old")[0] == 0
    assert before["run_id"] in {row["run_id"] for row in query("FROM results")}
    assert len(query("FROM scored_files")) == 1


@pytest.mark.parametrize(
    ("marker", "command"),
    [
        ("warehouse/FORMAT", ["sql", "FROM runs"]),
        ("store/FORMAT", ["run", "old"]),
        ("detectors/old/FORMAT", ["rollback", "old"]),
    ],
)
def test_a_newer_format_is_refused(old, cli, marker, command):
    (old.root / marker).write_text("99\n")
    status, _, err = cli(old, *command)
    assert (status, "Upgrade" in err) == (2, True)
