"""The commands and their options. Each imports its work only when called, so that `--help` is instant."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Context, Option

from ids_pipeline.home import Home

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

Name = Annotated[str, Argument(help="An experiment's name.")]
Files = Annotated[list[str], Argument(help="Flow files, folders or globs.")]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Label = Annotated[str | None, Option(metavar="COLUMN", help="The column to learn, with its values as they are.")]
Target = Annotated[str | None, Option(metavar="NAME", help="A known layout's binary, category or subcategory.")]
Benign = Annotated[list[str] | None, Option(metavar="VALUE", help="A benign class. Repeat it for several.")]


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"ids-pipeline {version('ids-pipeline')}")
        raise typer.Exit


@app.callback()
def choose_home(
    context: Context,
    home: Annotated[
        Path | None,
        Option(metavar="DIR", help="Where experiments and results live. Else $IDS_PIPELINE_HOME, else here."),
    ] = None,
    _: Annotated[bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")] = False,
) -> None:
    """Turn labelled network flows into tuned, evaluated intrusion detectors."""
    context.obj = Home.find(home)


@app.command()
def init(context: Context) -> None:
    """Write starter experiments, suites and workspace.yaml."""
    from ids_pipeline.starter import EVERYTHING, copy_missing

    for path in copy_missing(context.obj, *EVERYTHING):
        typer.echo(path)
    typer.echo("The home is ready. Try `ids-pipeline run demo`.", err=True)


@app.command()
def run(
    context: Context,
    names: Annotated[list[str] | None, Argument(help="Experiments; `demo` if none.")] = None,
    until: Annotated[str | None, Option(metavar="STAGE", help="Stop after this stage, such as `clean`.")] = None,
    as_json: Json = False,
) -> None:
    """Bring experiments up to date, computing only what changed."""
    from ids_pipeline.cli.run import run

    run(context.obj, names or ["demo"], until, as_json)


@app.command()
def train(
    context: Context,
    files: Files,
    name: Annotated[str | None, Option(help="The experiment's name; the first file's stem by default.")] = None,
    label: Label = None,
    target: Target = None,
    benign: Benign = None,
    test: Annotated[list[str] | None, Option(metavar="FILE", help="Test on this, not on 20% of the rows.")] = None,
    budget: Annotated[float | None, Option(metavar="SECONDS", help="Time for the searches; 60 by default.")] = None,
    false_alarms: Annotated[
        float | None, Option(metavar="RATE", help="Benign flows that may alert: 0.01 is 1%.")
    ] = None,
    like: Annotated[str | None, Option(metavar="NAME", help="Take the method from this experiment.")] = None,
    as_json: Json = False,
) -> None:
    """Write an experiment for these files, and run it."""
    from ids_pipeline.cli.train import train

    data = {"files": files, "test": test, "label": label, "target": target, "benign": benign}
    train(context.obj, name, data, {"budget": budget, "false_alarms": false_alarms}, like, as_json)


@app.command()
def inspect(
    context: Context,
    files: Files,
    label: Label = None,
    target: Target = None,
    benign: Benign = None,
    as_json: Json = False,
) -> None:
    """Show how files are understood. Trains nothing."""
    from ids_pipeline.cli.inspect import inspect

    inspect(context.obj.root, files, label, target, benign or [], as_json)


@app.command()
def score(
    context: Context,
    name: Annotated[str, Argument(help="The experiment whose champion scores.")],
    files: Annotated[list[str], Argument(metavar="FILE...", help="Flow files, folders or globs.")],
    output: Annotated[
        Path | None, Option(metavar="FILE", help="A .csv, .csv.gz, .tsv, .jsonl or .parquet file; else CSV on stdout.")
    ] = None,
) -> None:
    """Label flows with the champion: one output row per input row."""
    from ids_pipeline.cli.score import score

    score(context.obj, name, files, output)


@app.command()
def promote(context: Context, name: str, version: int) -> None:
    """Make a version the champion."""
    from ids_pipeline.cli.versions import promote

    promote(context.obj, name, version)


@app.command()
def rollback(context: Context, name: str) -> None:
    """Restore the champion before this one."""
    from ids_pipeline.cli.versions import rollback

    rollback(context.obj, name)


@app.command()
def export(
    context: Context,
    name: Name,
    output: Annotated[Path, Option(metavar="DIR", help="The folder for the bundle's four files.")],
) -> None:
    """Write the champion as an ONNX bundle for a gateway."""
    from ids_pipeline.cli.export import export

    export(context.obj, name, output)


@app.command(context_settings={"ignore_unknown_options": True})  # A query may start with a `--` comment.
def sql(
    context: Context,
    query: Annotated[str, Argument(help="DuckDB SQL. Tables that you create last.")],
    form: Annotated[Format, Option("--format", help="json is a list of objects.")] = Format.table,
) -> None:
    """Query the warehouse."""
    from ids_pipeline.cli.sql import sql

    sql(context.obj, query, form)


@app.command()
def report(context: Context, name: Name) -> None:
    """Bring an experiment up to date, write its HTML report and print its path."""
    from ids_pipeline.cli.report import report

    report(context.obj, name)


@app.command()
def ui(context: Context, port: Annotated[int, Option(min=1, max=65535)] = 3000) -> None:
    """Serve the Dagster UI and daemon on 127.0.0.1."""
    from ids_pipeline.cli.ui import ui

    ui(context.obj, port)


@app.command()
def fetch(context: Context, name: Annotated[str, Argument(help="A data set: nsl-kdd.")]) -> None:
    """Download a public data set into the home."""
    from ids_pipeline.cli.fetch import fetch

    fetch(context.obj.root, name)


@app.command()
def simulate(
    rows: Annotated[int, Option(min=1, help="How many flows.")],
    output: Annotated[Path, Option(metavar="FILE", help="A .csv, .csv.gz or .parquet file.")],
    seed: Annotated[int, Option(help="Later seeds give later weeks.")] = 0,
) -> None:
    """Write synthetic flows in IoTID20's columns."""
    from ids_pipeline.cli.console import err, progress
    from ids_pipeline.flows.simulation import simulate

    with progress("simulation") as advance:
        simulate(rows, output, seed, advance)
    err.print(f"Wrote {rows:,} synthetic flows to {output}.")


@app.command()
def gc(context: Context, yes: Annotated[bool, Option("--yes", help="Remove them without asking.")] = False) -> None:
    """List superseded caches, and free them."""
    from ids_pipeline.cli.collect import collect

    collect(context.obj, yes)
