import re
import shutil
from html import escape, unescape
from xml.etree import ElementTree

import polars as pl
import pytest
import yaml

from ids_pipeline.config.files import load, validated
from ids_pipeline.home import Home

CLASS = "=<script>alert(1)</script> $\\x{ 攻撃"
COLUMN = '"><img src=//x.invalid onerror=alert(1)>'
SECTIONS = (
    "verdict metrics classes alarms drivers audit inflation comparison data balance features screening tuning reproduce"
)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return Home(tmp_path_factory.mktemp("report").resolve())


@pytest.fixture(scope="module")
def page(home, flows_file, make_run, cli):
    """A grid with every section, from a file with hostile names."""
    flows = pl.read_csv(flows_file, infer_schema=False).select(
        "Src_Port",
        "Dst_Port",
        "Pkt_Len_Mean",
        pl.col("Flow_Duration").alias(COLUMN),
        kind=pl.col("Cat").replace("DoS", CLASS),
    )
    flows.write_csv(home.root / "flows.csv")
    make_run(
        home,
        "hostile",
        description="<b>bold</b>",
        data={"files": "flows.csv", "label": "kind", "keep": "Src_Port"},
        features="all",
        screening={"families": ["decision-tree", "extra-tree"], "rows": 300},
        split={"folds": 2},
        budget={"trials": 3},
        grid={"balance": ["smote", "weights"]},
        audit="inflation",
        compute={"threads": 1},
    )
    status, printed, messages = cli(home, "report", "hostile")
    assert (status, printed) == (0, f"{home.reports('hostile') / 'report.html'}\n"), messages
    return home.reports("hostile") / "report.html"


def test_every_section_is_there_with_the_verdict_first(page):
    assert re.findall(r'<section id="(\w+)"', page.read_text()) == SECTIONS.split()


def test_the_verdict_gives_the_leaderboards_figures(page, home, cli):
    query = "SELECT printf('catches %.1f%% of attacks', 100 * detection_rate) FROM leaderboard"
    assert cli(home, "sql", query, "--format", "csv")[1].splitlines()[1] in page.read_text()


def test_names_stay_text(page):
    text = page.read_text()
    assert escape(CLASS) in text
    assert not re.search("<script|<b>bold|<img src=", text)
    assert {source[:5] for source in re.findall(r'src="([^"]*)"', text)} == {"data:"}
    assert f"'{CLASS}" in pl.read_csv(page.parent / "tables" / "class_metrics.csv")["class"]


def test_each_figure_is_saved_twice_and_everything_is_marked(page):
    drawings = sorted((page.parent / "figures").glob("*.svg"))
    assert len(drawings) == page.read_text().count("<img ") >= 10
    for drawing in drawings:
        assert "kept by hand: Src_Port" in ElementTree.parse(drawing).getroot().itertext()
        assert drawing.with_suffix(".png").read_bytes().startswith(b"\x89PNG")
    assert all("kept by hand" in table.read_text() for table in (page.parent / "tables").iterdir())


def test_the_printed_settings_are_the_experiment(page, home):
    printed = validated(yaml.safe_load(unescape(re.search("<pre>(.*?)</pre>", page.read_text(), re.S)[1])), "report")
    assert printed.model_dump(exclude={"compute"}) == load(home, "hostile").model_dump(exclude={"compute"})


def test_a_second_report_draws_nothing_and_spares_the_users_files(page, home, cli):
    (page.parent / "notes.txt").write_text("mine")
    (page.parent / "figures" / "stale.png").touch()
    assert cli(home, "report", "hostile")[0] == 0
    assert len(list((home.store / "report").iterdir())) == 1
    assert (page.parent / "notes.txt").read_text() == "mine"
    assert not (page.parent / "figures" / "stale.png").exists()


def test_an_unknown_experiment_names_the_nearest(page, home, cli):
    status, printed, messages = cli(home, "report", "hostil")
    assert (status, printed) == (2, "")
    assert "'hostile'" in messages


@pytest.mark.slow
def test_a_phone_shows_every_figure_without_a_request_or_a_sideways_page(page):
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    requests = []
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": 360, "height": 700}, offline=True
        )
        tab.on("request", lambda request: requests.append(request.url))
        tab.goto(page.as_uri())
        assert tab.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        assert tab.evaluate("document.documentElement.scrollWidth") == 360
    assert [url for url in requests if not url.startswith("data:")] == [page.as_uri()]
