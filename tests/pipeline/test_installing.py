import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def call(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def wheel(folder):
    call(sys.executable, "-m", "build", "--outdir", folder / "dist", ROOT)
    return next((folder / "dist").glob("*.whl"))


def git_url(folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.slow
@pytest.mark.parametrize("source", [wheel, git_url])
def test_init_and_run_work_when_installed_outside_the_checkout(tmp_path, source):
    site, home = tmp_path / "site", tmp_path / "home"
    call(sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, source(tmp_path))
    home.mkdir()
    options = {"cwd": home, "env": os.environ | {"PYTHONPATH": str(site)}}
    assert call(sys.executable, "-c", "import ids_pipeline.home as h; print(h.DEFAULTS)", **options).startswith(
        str(site)
    )
    call(site / "bin" / "ids-pipeline", "init", **options)
    assert {path.name for path in home.glob("experiments/*")} == {path.name for path in ROOT.glob("experiments/*.yaml")}
    demo = home / "experiments" / "demo.yaml"
    demo.write_text(demo.read_text().replace("20000", "3000").replace("seconds: 10", "seconds: 1"))
    result = json.loads(call(site / "bin" / "ids-pipeline", "run", "--json", **options))
    assert result["metrics"]["demo"]["macro_f1"] > 0.7
