"""docs/operating.md does what it says."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from ids_pipeline.flows.rules import Rules
from ids_pipeline.home import HOME_VARIABLE

PAGE = (Path(__file__).parents[2] / "docs" / "operating.md").read_text()


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)


def test_the_example_rules_are_valid():
    assert [len(Rules.model_validate(yaml.safe_load(text)).rules) for text in blocks("yaml")] == [2]


@pytest.mark.slow
def test_the_week_runs_from_an_empty_folder(tmp_path, receiver, monkeypatch):
    monkeypatch.delenv(HOME_VARIABLE, raising=False)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("IDS_WEBHOOK", receiver.address)
    printed = subprocess.check_output(["bash", "-ec", "".join(blocks("sh"))], cwd=tmp_path, text=True)
    assert "Version 2 is the champion: it is no worse" in printed
    assert "{ 203.0.113.7 timeout" in printed
    assert receiver.of("incident")
    assert subprocess.check_output([sys.executable, "-c", *blocks("python")], cwd=tmp_path, text=True).startswith("1 ")
