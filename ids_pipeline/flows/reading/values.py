"""What a chunk's values mean, once each column is known to hold numbers or categories."""

from collections.abc import Mapping, Sequence

import polars as pl

from ids_pipeline.flows.reading.source import DETAIL, FAULT
from ids_pipeline.flows.schema import Column

MISSING = ["", "-", "--", "\u2013", "\u2014", "?", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "(empty)", "\\n"]
WORDS = {"true": 1.0, "false": 0.0, "\u221e": float("inf"), "-\u221e": float("-inf")}
NOT_A_NUMBER = "not a number"


def spelled(number: pl.Expr) -> pl.Expr:
    """A float as text, with 1.0 as `1`."""
    return number.fill_nan(None).cast(pl.String).str.strip_suffix(".0")


def number(text: pl.Expr) -> pl.Expr:
    """Text as Float32; null where it is no number."""
    word = text.str.strip_chars().str.to_lowercase().str.replace("\u2212", "-", literal=True)
    digits = pl.when(word.str.starts_with("0x")).then(word.str.slice(2))
    return pl.coalesce(
        word.cast(pl.Float32, strict=False),
        digits.str.to_integer(base=16, strict=False).cast(pl.Float32),
        word.replace_strict(WORDS, default=None, return_dtype=pl.Float32),
    )


def is_missing(text: pl.Expr) -> pl.Expr:
    return text.str.strip_chars().str.to_lowercase().is_in(MISSING).fill_null(True)


def as_text(key: str, dtypes: Mapping[str, pl.DataType]) -> pl.Expr:
    """A column as it is written; null if the chunk lacks it."""
    if key not in dtypes:
        return pl.lit(None, pl.String)
    return pl.col(key) if dtypes[key] == pl.String else spelled(pl.col(key))


def typed(column: Column, dtypes: Mapping[str, pl.DataType]) -> pl.Expr:
    """A column in its kind, under its key. Numbers may still be infinite or NaN."""
    if column.kind == "category":
        # Levels that are numbers get one spelling, whether or not their chunk kept them as text.
        text = as_text(column.key, dtypes).str.strip_chars()
        value = text.cast(pl.Float32, strict=False)
        return pl.when(value.is_not_null()).then(spelled(value)).when(text != "").then(text).alias(column.key)
    if column.key not in dtypes:
        return pl.lit(None, pl.Float32).alias(column.key)
    return (number(pl.col(column.key)) if dtypes[column.key] == pl.String else pl.col(column.key)).alias(column.key)


def finished(column: Column) -> pl.Expr:
    """A typed column as models take it: under its name, and null where a number is not finite."""
    value = pl.col(column.key)
    return (pl.when(value.is_finite()).then(value) if column.kind == "number" else value).alias(column.name)


def faults(columns: Sequence[Column], dtypes: Mapping[str, pl.DataType]) -> list[pl.Expr]:
    """`FAULT` and `DETAIL`, now also for rows with text where a number belongs."""
    details = [
        pl.when(number(text).is_null() & ~is_missing(text)).then(
            pl.concat_str(pl.lit(f"{column.name} is '"), text.str.slice(0, 60), pl.lit("'"))
        )
        for column in columns
        if column.kind == "number" and dtypes.get(column.key) == pl.String
        for text in [pl.col(column.key)]
    ]
    detail = pl.coalesce(DETAIL, *details)
    return [pl.coalesce(FAULT, pl.when(detail.is_not_null()).then(pl.lit(NOT_A_NUMBER))).alias(FAULT), detail]
