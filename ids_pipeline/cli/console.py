"""Results go to stdout; progress and messages to stderr. Users' text is never read as markup."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from ids_pipeline.cli.interrupts import stop_if_interrupted

out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
err = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


@contextmanager
def progress(title: str) -> Iterator[Callable[[float], None]]:
    """A bar on a terminal, a line in a log. Yields the function that takes the share done."""
    if not err.is_terminal:
        err.print(f"{title} ...")
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(*columns, console=err, transient=True, disable=not err.is_terminal, refresh_per_second=4) as bar:
        task = bar.add_task(title, total=None)

        def advance(share: float) -> None:
            stop_if_interrupted()
            bar.update(task, total=1, completed=share)

        try:
            yield advance
        finally:
            stop_if_interrupted()


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """At its natural width: a narrow terminal wraps the lines, and no figure is cut short."""
    table = Table(box=None, pad_edge=False, header_style="bold")
    for name in header:
        table.add_column(Text(name))
    for row in rows:
        table.add_row(*(Text(_shown(value)) for value in row))
    Console(width=10_000).print(table)


def _shown(value: object) -> str:
    text = "" if value is None else f"{value:.4f}" if isinstance(value, float) else str(value)
    return "".join(character if character.isprintable() else repr(character)[1:-1] for character in text)
