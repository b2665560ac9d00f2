import io
import json
from contextlib import closing, redirect_stderr, redirect_stdout
from pathlib import Path

import pytest
import yaml
from hypothesis import settings

from ids_pipeline.atomic import write_text
from ids_pipeline.cli import execute
from ids_pipeline.config.files import load
from ids_pipeline.flows.simulation import simulate
from ids_pipeline.home import Home
from ids_pipeline.resources.gate import GateRunner
from ids_pipeline.stages.graph import stages_of
from ids_pipeline.stages.partition import folds
from ids_pipeline.stages.run import Run

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def flows_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("flows") / "flows.csv"
    simulate(3000, path, seed=0)
    return path


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path.resolve() / "home")


@pytest.fixture(scope="session")
def gate():
    with closing(GateRunner()) as runner:
        yield runner


@pytest.fixture(scope="session")
def make_run(gate):
    def make(home, name, **settings):
        write_text(home.experiments / f"{name}.yaml", yaml.safe_dump(json.loads(json.dumps(settings, default=str))))
        experiment = load(home, name)
        return Run(home, name, experiment, stages_of(experiment), gate=gate)

    return make


@pytest.fixture(scope="session")
def small_folds(tmp_path_factory, flows_file, make_run):
    home = Home(tmp_path_factory.mktemp("folds"))
    return folds(make_run(home, "small", data=flows_file, split={"folds": 3}, balance={"max_rows": 200}).cells[0])


class SharedGate:
    """The session's gate worker, which one command must not close: starting another costs seconds."""

    def __init__(self, runner):
        self.warm, self.validate = runner.warm, runner.validate

    def close(self):
        pass


@pytest.fixture(scope="session")
def cli(gate):
    """Runs the command in this process. Returns its exit status, stdout and stderr."""

    def call(home, *arguments):
        out, err = io.StringIO(), io.StringIO()
        with redirect_stdout(out), redirect_stderr(err), pytest.MonkeyPatch.context() as patch:
            for module in ("run", "train"):
                patch.setattr(f"ids_pipeline.cli.{module}.GateRunner", lambda: SharedGate(gate))
            status = execute(["--home", str(home.root), *map(str, arguments)])
        return status, out.getvalue(), err.getvalue()

    return call
