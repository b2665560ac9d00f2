"""Tables as CSV, Markdown and LaTeX, in which users' names stay text."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from ids_pipeline.spreadsheets import defused_frame

_LATEX = {letter: f"\\{letter}" for letter in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # At the start of a row, these would be read as options of the line break before it.
    "[": "{[}",
    "*": "{*}",
}


def export(table: pl.DataFrame, folder: Path, name: str, marks: Sequence[str]) -> None:
    """Write the table in each format. Marks go in a column, so that they stay with any row that is copied."""
    if table.is_empty():
        return
    table = table.with_columns(marks=pl.lit("; ".join(marks))) if marks else table
    folder.mkdir(parents=True, exist_ok=True)
    for suffix, write in {"csv": csv, "md": markdown, "tex": latex}.items():
        (folder / f"{name}.{suffix}").write_text(write(table), encoding="utf-8")


def csv(table: pl.DataFrame) -> str:
    """Full precision. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    return defused_frame(table).write_csv()


def markdown(table: pl.DataFrame) -> str:
    rows = [[re.sub(r"([\\`*_\[\]<>|&$~])", r"\\\1", text) for text in row] for row in _texts(table)]
    rows.insert(1, ["--:" if kind.is_numeric() else ":--" for kind in table.dtypes])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def latex(table: pl.DataFrame) -> str:
    """A tabular that needs the booktabs package."""
    head, *body = (
        " & ".join(row_text.translate(str.maketrans(_LATEX)) for row_text in row) + r" \\" for row in _texts(table)
    )
    columns = "".join("r" if kind.is_numeric() else "l" for kind in table.dtypes)
    lines = [
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        head,
        r"\midrule",
        *body,
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


def shown(value: Any) -> str:
    """A cell as people read it, on one line."""
    if value is None:
        return "n/a"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int) or (isinstance(value, float) and abs(value) >= 1000):
        return f"{value:,.0f}"
    if isinstance(value, float):
        return f"{value:.1e}" if 0 < abs(value) < 0.00005 else f"{value:.4f}" if abs(value) <= 1 else f"{value:.1f}"
    return " ".join(str(value).split())


def _texts(table: pl.DataFrame) -> list[list[str]]:
    return [[name.replace("_", " ") for name in table.columns], *([*map(shown, row)] for row in table.iter_rows())]
