import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer
import yaml

from ids_pipeline.cli.app import app
from ids_pipeline.config.files import validated

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE)


def test_the_reference_tables_match_the_settings_and_the_schema():
    for path, page in runpy.run_path(ROOT / "docs" / "reference.py")["pages"]().items():
        assert path.read_text() == page, "run: python docs/reference.py"


def test_every_command_is_in_the_manual():
    page = (ROOT / "docs" / "experiments.md").read_text()
    assert [name for name in typer.main.get_command(app).commands if f"`{name}" not in page] == []


@pytest.mark.parametrize("page", ["experiments", "methods", "evaluation", "unseen-attacks", "models", "cluster"])
def test_example_settings_are_valid(page):
    examples = [text for text in blocks(f"docs/{page}.md", "yaml") if "distributed:" not in text]
    assert examples
    for text in examples:
        validated({"data": "flows.csv"} | yaml.safe_load(text), page)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (file or page.name)
        assert target.exists(), file
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_the_queries_run(home, flows_file, make_run, cli):
    header, *rows = flows_file.read_text().splitlines(keepends=True)
    flows = "".join([header, *rows, *rows[::2], "a row that is cut short,1,2\n"])  # The repeats fail an audit check.
    make_run(home, "demo", data="flows.csv", budget={"trials": 1}, split={"folds": 2})
    (home.root / "flows.csv").write_text(flows)
    assert cli(home, "run")[0] == 0
    queries = blocks("docs/warehouse.md", "sql")[0].split("\n\n")
    assert len(queries) == 12
    for query in queries:
        status, out, err = cli(home, "sql", query, "--format", "csv")
        assert (status, len(out.splitlines()) > 1) == (0, True), query + err


@pytest.mark.slow
def test_the_readmes_commands_run_in_an_empty_folder(tmp_path, flows_file, monkeypatch):
    shutil.copy(flows_file, tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    printed = subprocess.check_output(["bash", "-ec", blocks("README.md", "sh")[1]], cwd=tmp_path, text=True)
    assert "champion_version" in printed
    assert (tmp_path / "reports" / "flows" / "report.html").exists()
    assert len((tmp_path / "scored.csv").read_text().splitlines()) == len(flows_file.read_text().splitlines())
