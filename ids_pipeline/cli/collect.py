"""`gc`: free the caches that no experiment's current result uses."""

import sys

import typer
from rich.filesize import decimal

from ids_pipeline.atomic import remove
from ids_pipeline.cli.console import err, print_table
from ids_pipeline.home import Home
from ids_pipeline.resources.store import Store


def collect(home: Home, yes: bool) -> None:
    store = Store(home.store)
    with store.idle():
        sizes = {path: sum(file.stat().st_size for file in [path, *path.rglob("*")]) for path in store.superseded()}
        if not sizes:
            err.print("Nothing is superseded.")
            return
        print_table(["cache", "size"], [(path.relative_to(home.root), decimal(size)) for path, size in sizes.items()])
        total = decimal(sum(sizes.values()))
        if yes or (sys.stdin.isatty() and typer.confirm(f"Remove these, and free {total}?", err=True)):
            for path in sizes:
                remove(path)
            err.print(f"Freed {total}.")
        else:
            err.print(f"Nothing was removed. `ids-pipeline gc --yes` would free {total}.")
