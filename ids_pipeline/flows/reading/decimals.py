"""Decimal commas. `1,234` and `1.234` could be thousands, so they prove nothing."""

from collections.abc import Collection

import polars as pl

GROUPED = r"^\s*[-+]?[1-9]\d{0,2}%s\d{3}\s*$"
DECIMAL = r"^\s*([-+]?\d*)%s(\d+(?:[eE][-+]?\d+)?)\s*$"
DOUBTFUL = " (a point among decimal commas)"


def are_commas(text: pl.DataFrame) -> bool:
    """Whether more of a table's values can only have a decimal comma than can only have a point."""
    commas = _certain(text, ",")
    return commas > 0 and commas > _certain(text, r"\.")


def _certain(text: pl.DataFrame, mark: str) -> int:
    certain = pl.all().str.contains(DECIMAL % mark) & ~pl.all().str.contains(GROUPED % mark)
    return sum(text.select(certain.sum()).row(0))


def to_points(text: pl.DataFrame, verbatim: Collection[str]) -> pl.DataFrame:
    """Write decimal commas as points. Outside `verbatim`, spoil `1.234` so that it is not read as a fraction."""

    def rewritten(name: str) -> pl.Expr:
        value = pl.col(name)
        checked = value if name in verbatim else value.str.replace(GROUPED % r"\.", "${0}" + DOUBTFUL)
        return (
            pl.when(value.str.contains(DECIMAL % ","))
            .then(value.str.replace(",", ".", literal=True))
            .otherwise(checked)
        )

    return text.select(rewritten(name) for name in text.columns)
