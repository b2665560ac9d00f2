import io
import subprocess
import sys

import polars as pl
import pytest

from ids_pipeline import load_detector
from ids_pipeline.errors import InputError
from ids_pipeline.operations.output import csv_texts

IDENTIFIERS = ["Flow_ID", "Src_IP", "Src_Port", "Dst_IP", "Timestamp"]
RESULTS = ["prediction", "attack_probability", "alert", "status"]


@pytest.fixture(scope="module")
def detector(first_week):
    return load_detector("net", first_week.root)


@pytest.fixture
def score(first_week, cli):
    return lambda *arguments: cli(first_week, "score", "net", *arguments)


def test_each_row_gets_its_verdict_in_order(score, home, put, week, detector, monkeypatch):
    monkeypatch.setattr("ids_pipeline.flows.reading.blocks.BLOCK_BYTES", 200_000)
    status, text, messages = score(put(home, "a.csv", week(1)))
    scored = pl.read_csv(io.StringIO(text))
    assert (status, scored.columns) == (0, IDENTIFIERS + RESULTS)
    assert "version 1" in messages
    assert "differs" not in messages
    assert scored["Flow_ID"].equals(week(1)["Flow_ID"])
    assert (scored["prediction"] == week(1)["Cat"]).mean() > 0.9
    assert (scored["alert"] == (scored["prediction"] != "Normal")).all()
    assert scored["prediction"].equals(detector.score(week(1))["prediction"])


def test_unreadable_rows_are_marked_and_never_benign(score, home, put, week, detector):
    path = put(home, "a.csv", week(1).head(50).with_columns(extra=pl.lit("ignored")))
    lines = path.read_text().splitlines()
    fields = lines[3].split(",")
    fields[week(1).columns.index(detector.features[-1])] = "oops"
    lines[2:5] = ["cut,short", ",".join(fields), "id" + "," * 86]
    path.write_text("\n".join(lines))
    _, text, messages = score(path)
    scored = pl.read_csv(io.StringIO(text)).with_row_index()
    bad = scored.filter(pl.col("status") != "ok")
    assert (scored.height, bad["index"].to_list()) == (50, [1, 2, 3])
    assert bad.select(RESULTS[:3]).null_count().row(0) == (3, 3, 3)
    assert "3 unreadable" in messages
    assert scored["prediction"][4:].equals(detector.score(week(1)[4:50])["prediction"])


def test_a_missing_column_is_named_before_anything_is_written(score, home, put, week, detector):
    good, bad = put(home, "a.csv", week(1)), put(home, "b.csv", week(1).drop(detector.features[:2]))
    output = put(home, "out.csv", pl.DataFrame({"earlier": [1]}))
    status, _, message = score(good, bad, "--output", output)
    assert status == 2
    assert ", ".join(detector.features[:2]) in message
    assert output.read_text() == "earlier\n1\n"
    assert score(good, bad)[1] == ""


def test_an_input_is_never_overwritten(score, home, put, week):
    path = put(home, "a.csv", week(1).head(5))
    before = path.read_bytes()
    (home.root / "link.csv").symlink_to(path)
    assert [score(path, "--output", home.root / name)[0] for name in ("a.csv", "link.csv", "a.xlsx")] == [2, 2, 2]
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("name", "read"), [("o.parquet", pl.read_parquet), ("o.jsonl", pl.read_ndjson), ("o.csv.gz", pl.read_csv)]
)
def test_files_with_different_identifiers_share_one_output(score, home, put, week, name, read):
    rows = week(1).head(5)
    files = put(home, "z.csv", rows.drop(IDENTIFIERS)), put(home, "m.csv", rows.clear()), put(home, "a.csv", rows)
    assert score(*files, "--output", home.root / name)[0] == 0
    scored = read(home.root / name)
    assert scored.columns == IDENTIFIERS + RESULTS
    assert scored["Src_IP"].to_list() == [None] * 5 + rows["Src_IP"].to_list()


def test_text_cannot_become_a_formula():
    texts = ["=1+1", " @SUM(A1)", "-2+cmd", "\tx", "+A1", "-1", "-", "DoS-Syn", None]
    written = pl.read_csv(io.StringIO("".join(csv_texts(iter([pl.DataFrame({"=name": texts, "n": 1})])))))
    assert written["'=name"].to_list() == ["'" + text for text in texts[:5]] + texts[5:]


def test_pandas_in_pandas_out(detector, week):
    rows = week(1).head(20)
    frame = pl.read_csv(rows.write_csv().encode()).to_pandas().set_axis(range(100, 120))
    frame[detector.features[0]] = [*frame[detector.features[0]][:-1], "oops"]
    scored = detector.score(frame)
    assert list(scored.index) == list(frame.index)
    assert list(scored["prediction"][:-1]) == detector.score(rows)["prediction"][:-1].to_list()
    assert scored["status"][119].startswith("not a number")
    assert detector.score(rows.clear()).columns[-4:] == RESULTS
    with pytest.raises(InputError, match="polars or pandas"):
        detector.score([1, 2])


def test_an_unknown_name_suggests_the_nearest(first_week, cli, flows_file):
    status, _, message = cli(first_week, "score", "nett", flows_file)
    assert (status, "Did you mean 'net'" in message) == (2, True)


def test_scoring_imports_no_orchestration(first_week, flows_file, tmp_path):
    script = """
import sys, ids_pipeline
assert "polars" not in sys.modules and "pydantic" not in sys.modules
from ids_pipeline.cli import execute
assert execute(sys.argv[1:]) == 0
assert not {"dagster", "great_expectations", "duckdb"} & sys.modules.keys()
"""
    arguments = ["--home", first_week.root, "score", "net", flows_file, "--output", tmp_path / "out.csv"]
    subprocess.run([sys.executable, "-c", script, *arguments], check=True)
