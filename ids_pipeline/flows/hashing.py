"""A row hash that is the same in every release, which polars' own does not promise."""

import hashlib
from collections.abc import Sequence

import numpy as np
import polars as pl

from ids_pipeline.flows.schema import Column


def row_hashes(frame: pl.DataFrame, columns: Sequence[Column]) -> np.ndarray:
    """One uint64 a row, whatever the order or spelling of the columns."""
    total = np.zeros(frame.height, np.uint64)
    for column in columns:
        total += scramble(_bits(frame[column.name]), _text_hash(column.key))
    return total


def scramble(values: np.ndarray, salt: int) -> np.ndarray:
    """SplitMix64's finaliser: each salt orders the same values in another, unrelated way."""
    mixed = values + np.uint64((salt + 1) * 0x9E3779B97F4A7C15 % 2**64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(factor)
    return mixed ^ (mixed >> np.uint64(31))


def _bits(values: pl.Series) -> np.ndarray:
    if values.dtype == pl.String:
        hashes = {level: _text_hash(level) for level in values.drop_nulls().unique()}
        return values.replace_strict(hashes, default=0, return_dtype=pl.UInt64).to_numpy()
    # Missing becomes infinity, which no cleaned flow holds; adding zero folds -0.0 into 0.0.
    return (values.fill_null(np.inf).to_numpy() + np.float32(0)).view(np.uint32).astype(np.uint64)


def _text_hash(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())
