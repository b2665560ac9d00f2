"""`score`: label flows with the champion."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from ids_pipeline.cli.console import err
from ids_pipeline.errors import InputError
from ids_pipeline.flows.files import locate
from ids_pipeline.flows.layouts import Layouts, load_layouts
from ids_pipeline.home import Home
from ids_pipeline.operations.drift import DriftMeter, described
from ids_pipeline.operations.output import csv_texts, write_file
from ids_pipeline.operations.scoring import RESULTS, Tally, identifier_columns, score_file
from ids_pipeline.resources.registry import Registry
from ids_pipeline.resources.versions import Version


def score(home: Home, name: str, files: Sequence[str], output: Path | None) -> None:
    champion, layouts = Registry(home, name).champion(), load_layouts(home.layouts)
    paths = [path for given in files for path in locate([given], Path.cwd(), layouts)]
    if output and output.exists() and any(map(output.samefile, paths)):
        raise InputError(f"{output} is also an input, and scoring never overwrites one. Name another --output.")
    rows = _scored(name, champion, paths, layouts)
    if output:
        write_file(rows, output)
        err.print(f"Wrote {output}")
    else:
        sys.stdout.writelines(csv_texts(rows))


def _scored(name: str, champion: Version, paths: list[Path], layouts: Layouts) -> Iterator[pl.DataFrame]:
    detector, profile = champion.load(), champion.profile()
    origin = ", trained on synthetic flows" if detector.header.synthetic else ""
    err.print(f"Scoring with {name} version {champion.number} (champion{origin})")
    columns = [*identifier_columns(detector, paths, layouts), *RESULTS] if paths[1:] else None
    for path in paths:
        tally, meter = Tally(), DriftMeter(profile)
        for scored in score_file(detector, path, layouts):
            tally.add(scored)
            meter.add(scored)
            yield _widened(scored.output, columns) if columns else scored.output
        err.print(f"{path.name}: {tally}")
        if drift := described(meter.findings(champion.card.drift)):
            err.print(f"{path.name} differs from the training flows in {drift}.")


def _widened(rows: pl.DataFrame, columns: list[str]) -> pl.DataFrame:
    blank = pl.repeat(None, rows.height, dtype=pl.String, eager=True)
    return pl.DataFrame([rows.get_column(name, default=blank.alias(name)) for name in columns])
