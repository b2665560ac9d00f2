import json

import pytest
import yaml

from ids_pipeline.atomic import write_text

QUICK = {
    "split": {"folds": 2},
    "balance": {"max_rows": 100},
    "model": {"family": "xgboost", "params": {"rounds": 5}},
    "budget": {"trials": 2},
}


@pytest.fixture(scope="session")
def write():
    """Writes an experiment that runs in a moment."""

    def experiment(home, name, **settings):
        plain = json.loads(json.dumps(QUICK | settings, default=str))
        write_text(home.experiments / f"{name}.yaml", yaml.safe_dump(plain))

    return experiment


@pytest.fixture(scope="session")
def ask(cli):
    """Runs a command that must succeed and prints JSON."""

    def command(home, *arguments):
        status, out, err = cli(home, *arguments, *(["--format", "json"] if arguments[0] == "sql" else ["--json"]))
        assert status == 0, err
        return json.loads(out)

    return command
