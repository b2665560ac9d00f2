"""Whether a column holds numbers or categories."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

import polars as pl

from ids_pipeline.errors import InputError
from ids_pipeline.flows.parsing import Parsed
from ids_pipeline.flows.reading.decimals import DOUBTFUL
from ids_pipeline.flows.reading.values import is_missing, number

Kind = Literal["number", "category"]
DAMAGES = (
    r"[-+(]?\d{1,3}(?:[.,'\u2019\s]\d{3})+(?:[.,]\d+)?(?:[eE][-+]?\d+)?\)?",  # 5.864.748
    r"[-+]?\d*,\d+(?:[eE][-+]?\d+)?",  # 0,5
    r"[-+]?\d[\d.,]*(?:\s?%|\s[\pL/]{1,7}|[\u00b5mn]?s|[kKMG]?B|[kKM]|-)",  # 12 %, 1.2 M, 40ms, 5-
    r"""(?:['($\u20ac\u00a3]|=")\s?-?\d[\d.,]*[)"]?""",  # '12, (12), $12, ="12"
    r"\d\d?[-.]\s?\pL{3}",  # 1-May, which was 1.5
    r"#(?:#+|[A-Z/0]+[!?])",  # ####, #DIV/0!
)
DAMAGED = f"^(?:{'|'.join(DAMAGES)})$"
"""What spreadsheets and reports make of numbers."""


def evidence(table: Parsed, keys: Sequence[str]) -> dict[str, Counter[str]]:
    """How many of each column's values are numbers, damaged numbers, words and so on."""
    counts = {key: Counter(number=table.numbers[key]) for key in keys if key in table.names}
    texts = [(key, rows) for rows, dtypes in table.scans() for key in counts if dtypes[key] == pl.String]
    for key, rows in texts:
        distinct = rows.group_by(value=pl.col(key)).len()
        sorts = distinct.group_by(_sort(pl.col("value"))).agg(pl.col("len").sum())
        counts[key].update(dict(sorts.collect().iter_rows()))
    return counts


def _sort(text: pl.Expr) -> pl.Expr:
    word = text.str.strip_chars().str.to_lowercase()
    sorts = {
        "missing": is_missing(text),
        "boolean": word.is_in(["true", "false"]),
        "hex": word.str.starts_with("0x") & number(text).is_not_null(),
        "number": number(text).is_not_null(),
        "damaged": text.str.strip_chars().str.contains(DAMAGED) | text.str.ends_with(DOUBTFUL),
    }
    return pl.coalesce(*(pl.when(rule).then(pl.lit(name)) for name, rule in sorts.items()), pl.lit("word"))


def verdict(counts: Counter[str]) -> Kind | None:
    """None for a column without values."""
    numeric = counts["number"] + counts["hex"] + counts["damaged"]
    if counts["word"] > numeric:
        return "category"
    return "number" if numeric or counts["boolean"] else None


def agree(name: str, found: Sequence[tuple[str, Counter[str]]]) -> Kind | None:
    """A column's kind in all files, each given by name with its evidence."""
    where = {verdict(counts): file for file, counts in reversed(found)}
    if "number" in where and "category" in where:
        raise InputError(
            f"The column {name!r} holds numbers in {where['number']} and words in {where['category']}. "
            "Write it the same way in both, or list it under `drop:`."
        )
    return next((kind for kind in where if kind), None)
