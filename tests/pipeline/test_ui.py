import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import dagster as dg
import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from ids_pipeline.assets.running import instance

OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
STALENESS = "{ assetNodes { assetKey { path } staleStatus } }"
RELOAD = 'mutation { reloadRepositoryLocation(repositoryLocationName: "ids_pipeline") { __typename } }'


def until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.5)
    return found


def graphql(address, query):
    try:
        return httpx.post(f"{address}/graphql", json={"query": query}, trust_env=False, timeout=60).json()["data"]
    except httpx.TransportError:
        return None


@contextmanager
def plain_dagster_dev(home):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [Path(sys.executable).with_name("dagster"), "dev", "--port", str(port)]
    with subprocess.Popen(command, cwd=home.root, env=os.environ | {"PWD": str(home.root)}) as server:
        try:
            until(lambda: (graphql(f"http://127.0.0.1:{port}", STALENESS) or {}).get("assetNodes"))
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def stale(address):
    nodes = graphql(address, STALENESS)["assetNodes"]
    return {"/".join(node["assetKey"]["path"]) for node in nodes if node["staleStatus"] == "STALE"}


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not on PATH")
def test_the_ui_shows_the_commands_run_and_materialises_a_change(home, flows_file, write, cli, ask, tmp_path):
    cli(home, "init")
    write(home, "lab", data=flows_file)
    ask(home, "run", "lab")
    with plain_dagster_dev(home) as address, sync_playwright() as playwright, instance(home) as dagster:
        assert stale(address) == set()
        write(home, "lab", data=flows_file, model="decision-tree")
        graphql(address, RELOAD)
        until(lambda: "lab/model" in stale(address))
        assert "lab/features" not in stale(address)

        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[OFFLINE]).new_page()
        page.set_viewport_size({"width": 4200, "height": 1400})
        page.set_default_timeout(90_000)
        page.goto(f"{address}/runs")
        expect(page.get_by_text("run_lab").first).to_be_visible(timeout=90_000)
        page.goto(f"{address}/locations/ids_pipeline/jobs/run_lab")
        page.get_by_role("button", name="Materialize all").wait_for()
        expect(page.get_by_text("Unsynced").first).to_be_attached(timeout=60_000)
        page.screenshot(path=tmp_path / "stale.png")
        page.get_by_role("button", name="Materialize all").click()
        finished = dg.RunsFilter(statuses=[dg.DagsterRunStatus.SUCCESS, dg.DagsterRunStatus.FAILURE])
        until(lambda: len(dagster.get_runs(finished)) == 2)
        assert all(run.is_success for run in dagster.get_runs())
        assert stale(address) == set()
        page.set_viewport_size({"width": 1500, "height": 1700})
        for asset, text in (("clean", "dropped_columns"), ("evaluation", "macro_f1"), ("report", "roc (figure)")):
            page.goto(f"{address}/assets/lab/{asset}")
            expect(page.get_by_text(text).first).to_be_visible(timeout=90_000)
            page.screenshot(path=tmp_path / f"{asset}.png")
        computed = {
            stage: dagster.get_latest_materialization_event(dg.AssetKey(["lab", stage]))
            .asset_materialization.metadata["computed"]
            .value
            for stage in ("features", "model")
        }
    assert computed == {"features": False, "model": True}
    assert ask(home, "sql", "SELECT model FROM leaderboard") == [{"model": "decision-tree"}]
