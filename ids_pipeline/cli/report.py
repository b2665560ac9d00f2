"""`report`: bring an experiment up to date, and write its report."""

import shutil
from pathlib import Path

from ids_pipeline.atomic import remove, replacing
from ids_pipeline.cli.run import materialised, raise_errors
from ids_pipeline.home import Home
from ids_pipeline.stages import report as reporting


def report(home: Home, name: str) -> None:
    """A grid with a failed cell still gets its report, and the exit status of the failure."""
    session = materialised(home, [name], reporting.report.name)
    for run in session.runs:
        if artifact := run.whole.artifacts.get(reporting.report):
            _copy(artifact.path / reporting.FOLDER, home.reports(name))
            print(home.reports(name) / "report.html")
    raise_errors(session)


def _copy(source: Path, target: Path) -> None:
    """Replace the page, `figures/` and `tables/`, and leave the user's other files alone."""
    for part in source.iterdir():
        with replacing(target / part.name) as partial:
            (shutil.copytree if part.is_dir() else shutil.copyfile)(part, partial)
            remove(target / part.name)
