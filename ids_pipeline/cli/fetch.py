"""The `fetch` command."""

from pathlib import Path

from rich.console import Console
from rich.markup import escape
from rich.progress import DownloadColumn, Progress

from ids_pipeline.flows.fetching import download, downloads
from ids_pipeline.flows.layouts import Download, load_layouts
from ids_pipeline.home import Home


def fetch(home: Path, name: str) -> None:
    """Download a data set into HOME/data/NAME and print its files' paths."""
    for file, wanted in downloads(name, load_layouts(Home(home).layouts)).items():
        target = home / "data" / name / file
        _download(wanted, target)
        print(target)


def _download(wanted: Download, target: Path) -> None:
    columns = (*Progress.get_default_columns(), DownloadColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task(escape(target.name), total=None)
        download(wanted, target, lambda done, size: progress.update(task, completed=done, total=size))
