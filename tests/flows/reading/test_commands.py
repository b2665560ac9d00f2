import hashlib
import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from ids_pipeline.cli.fetch import fetch
from ids_pipeline.cli.inspect import inspect
from ids_pipeline.errors import InputError, PipelineError


@pytest.fixture
def inspected(tmp_path, capsys):
    def inspected(path, as_json=True):
        inspect(tmp_path, [path], None, None, None, as_json)
        printed = capsys.readouterr().out
        return json.loads(printed) if as_json else printed

    return inspected


def test_inspect_accounts_for_every_row(table, write, inspected, with_column):
    table[4][1] = "oops"
    found = inspected(write(with_column(table, "id", lambda place, _: place)))
    expected = {
        "layout": "generic",
        "rows": 60,
        "rejected_rows": 1,
        "label": "label",
        "classes": {"Web Attack": 20, "dos": 20, "normal": 19},
        "benign": ["normal"],
        "features": ["duration", "bytes", "proto"],
        "dropped": {"id": "identifier: by its name"},
        "repairs": {},
        "obstacle": None,
    }
    assert {key: found[key] for key in expected} == expected


@pytest.mark.parametrize(
    ("labels", "obstacle"), [([], "--label"), (["dos"], "Every row has the class"), (["a", "b"], "--benign")]
)
def test_inspect_describes_files_that_training_refuses(labels, obstacle, table, write, inspected):
    rows = [
        [*row[:3], *labels[place % 2 :][:1]] if labels[1:] else [*row[:3], *labels] for place, row in enumerate(table)
    ]
    found = inspected(write([table[0][: len(rows[0])], *rows[1:]]))
    assert (found["rows"], found["rejected_rows"], len(found["features"])) == (60, 0, 3)
    assert obstacle in found["obstacle"]


def test_inspect_prints_a_files_text_as_text(table, write, inspected):
    table[1][3], table[2][1] = "[/red]\x1b[2J", "oops"
    printed = inspected(write(table), as_json=False)
    assert "[/red]\ufffd[2J" in printed
    assert "flows.csv, line 3: bytes is 'oops'" in printed


@pytest.fixture
def published(write, tmp_path, monkeypatch):
    """A file on a loopback server, which the layout `own` pins."""
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    path = write("a,b\n1,2\n", "served/flows.csv")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=path.parent))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    url, digest = f"http://127.0.0.1:{server.server_port}/flows.csv", hashlib.sha256(path.read_bytes()).hexdigest()
    write(json.dumps({"downloads": {"flows.csv": {"url": url, "sha256": digest}}}), "layouts/own.yaml")
    yield path
    server.shutdown()
    server.server_close()


def test_fetch_downloads_once(published, tmp_path, capsys):
    fetch(tmp_path, "own")
    published.unlink()
    fetch(tmp_path, "own")
    target = tmp_path / "data/own/flows.csv"
    assert target.read_text() == "a,b\n1,2\n"
    assert capsys.readouterr().out == f"{target}\n" * 2


@pytest.mark.parametrize(
    ("spoil", "message"), [(lambda p: p.write_text("x"), "SHA-256"), (lambda p: p.unlink(), "404")]
)
def test_a_failed_fetch_leaves_nothing(spoil, message, published, tmp_path):
    spoil(published)
    with pytest.raises(PipelineError, match=message):
        fetch(tmp_path, "own")
    assert list((tmp_path / "data/own").iterdir()) == []


def test_fetch_overwrites_nothing(published, write, tmp_path):
    mine = write("mine", "data/own/flows.csv")
    with pytest.raises(InputError, match="Move it away"):
        fetch(tmp_path, "own")
    assert mine.read_text() == "mine"


@pytest.mark.parametrize(("name", "advice"), [("nsl", "Did you mean 'nsl-kdd'"), ("cic-ids2017", "Fill in the form")])
def test_fetch_explains_what_it_does_not_offer(name, advice, tmp_path):
    with pytest.raises(InputError, match=advice):
        fetch(tmp_path, name)
