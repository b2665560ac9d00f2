"""The `inspect` command."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import Progress
from rich.table import Table
from rich.text import Text

from ids_pipeline.errors import InputError
from ids_pipeline.flows.files import locate
from ids_pipeline.flows.inspection import describe
from ids_pipeline.flows.layouts import load_layouts
from ids_pipeline.flows.settings import DataSettings
from ids_pipeline.home import Home


def inspect(
    home: Path,
    files: Sequence[str | Path],
    label: str | None,
    target: str | None,
    benign: Sequence[str] | None,
    as_json: bool,
) -> None:
    """Print how the files are understood. Relative paths start at the current folder."""
    if label and target:
        raise InputError("Give --label (a column) or --target (one of the layout's targets), not both.")
    layouts = load_layouts(Home(home).layouts)
    paths = locate(files, Path(), layouts)
    settings = DataSettings.model_validate(
        {"files": list(map(str, paths)), "label": label, "target": target, "benign": benign or ()}
    )
    stderr = Console(stderr=True)
    with Progress(console=stderr, transient=True, disable=not stderr.is_terminal) as progress:
        task = progress.add_task("Reading", total=len(paths))
        found = describe(paths, settings, layouts, lambda place, share: progress.update(task, completed=place + share))
    if as_json:
        print(json.dumps(found, indent=2))
    else:
        _show(found)


def _show(found: dict[str, Any]) -> None:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    table.add_column(overflow="fold")
    for heading, lines in _sections(found).items():
        if text := "\n".join(map(_printable, lines)):
            table.add_row(heading, Text(text))
    Console().print(table)


def _sections(found: dict[str, Any]) -> dict[str, Iterable[str]]:
    rows, rejected, features = found["rows"], found["rejected_rows"], found["features"]
    marked = {name + " (benign)" * (name in found["benign"]): count for name, count in found["classes"].items()}
    return {
        "Layout": [found["layout"]],
        "Rows": [f"{rows:,} read = {rows - rejected:,} kept + {rejected:,} rejected"],
        "Rejected": _rejected(found),
        "Label": [found["label"] or "none found"],
        "Targets": [", ".join(found["targets"])],
        "Classes": _counts(dict(sorted(marked.items(), key=lambda pair: -pair[1]))),
        "Features": [f"{len(features)}: {', '.join(features)}"],
        "Categories": [", ".join(found["categories"])],
        "Dropped": _dropped(found["dropped"]),
        "Repairs": _counts(found["repairs"]),
        "Cannot train": [found["obstacle"] or ""],
    }


def _counts(counts: dict[str, int]) -> list[str]:
    width = len(f"{max(counts.values(), default=0):,}")
    return [f"{count:>{width},}  {name}" for name, count in counts.items()]


def _rejected(found: dict[str, Any]) -> Iterator[str]:
    for reason, heading in zip(found["rejected"], _counts(found["rejected"]), strict=True):
        yield heading
        examples = [row for row in found["rejected_examples"] if row["reason"] == reason]
        yield from (f"    {row['file']}, line {row['line']}: {row['detail']}" for row in examples)


def _dropped(dropped: dict[str, str]) -> list[str]:
    columns = defaultdict(list)
    for name, reason in dropped.items():
        columns[reason].append(name)
    return [f"{', '.join(names)} ({reason})" for reason, names in columns.items()]


def _printable(text: str) -> str:
    """Control characters in a file must not reach the terminal."""
    return "".join(character if character.isprintable() else "\ufffd" for character in text)
