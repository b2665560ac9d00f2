"""Building the folds from training rows, and SMOTE for each fold's training part."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl

from ids_pipeline.flows.folds import ALL, Folds, FoldsHeader
from ids_pipeline.flows.hashing import scramble
from ids_pipeline.flows.matrix import Coding, Rows
from ids_pipeline.flows.partition_settings import BalanceSettings
from ids_pipeline.flows.schema import FOLD, LABEL, NAME, ROW_HASH, Schema
from ids_pipeline.flows.smote import synthesise

_ORDER_SALT = 2**41


def real_folds(train: pl.LazyFrame, schema: Schema, seed: int) -> Folds:
    """Code the training rows. Repeats become one weighted row."""
    distinct = _distinct(train, seed)
    coding = Coding.fit(train, schema.features)
    X = _matrix(train, coding, distinct["row"].to_numpy())
    classes, names = (tuple(distinct[column].unique().sort()) for column in (LABEL, NAME))
    y, name = (
        distinct[c].cast(pl.Enum(v)).to_physical().cast(pl.Int32).to_numpy()
        for c, v in ((LABEL, classes), (NAME, names))
    )
    fold = distinct[FOLD].to_numpy()
    header = FoldsHeader(
        coding=coding,
        classes=classes,
        benign=tuple(each in schema.benign for each in classes),
        names=names,
        count=int(fold.max()) + 1,
    )
    real = Rows(X, y, distinct["repeats"].cast(pl.Float32).to_numpy())
    return Folds(header, real, fold, name, real[:0], fold[:0])


def balanced(
    folds: Folds, settings: BalanceSettings, seed: int, progress: Callable[[float], None] = lambda share: None
) -> Folds:
    if settings.method == "none":
        return folds
    folds = replace(folds, header=folds.header.model_copy(update={"weight_power": settings.power}))
    if settings.method == "weights":
        return folds
    parts = [(folds.real[:0], ALL)]
    for fold in range(ALL, folds.header.count):
        parts += [(rows, fold) for rows in _smote(folds, fold, settings, seed)]
        progress((fold + 2) / (folds.header.count + 1))
    synthetic = Rows(*(np.concatenate([getattr(rows, part) for rows, _ in parts]) for part in ("X", "y", "weight")))
    made_for = np.concatenate([np.full(len(rows), fold, np.int8) for rows, fold in parts])
    return replace(folds, synthetic=synthetic, synthetic_for=made_for)


def _smote(folds: Folds, fold: int, settings: BalanceSettings, seed: int) -> list[Rows]:
    inside = folds.fold != fold
    counts = np.bincount(folds.real.y[inside], folds.real.weight[inside])
    wanted = np.minimum(counts * (settings.max_factor or counts.max()), min(counts.max(), settings.max_rows or np.inf))
    categories = np.array([column.kind == "category" for column in folds.header.coding.columns])
    made = []
    for code in np.flatnonzero(wanted - counts >= 1):
        count = int(wanted[code] - counts[code])
        X = synthesise(folds.real.X[inside & (folds.real.y == code)], categories, count, settings.neighbours, seed)
        made.append(Rows(X, np.full(count, code, np.int32), np.ones(count, np.float32)))
    return made


def _distinct(train: pl.LazyFrame, seed: int) -> pl.DataFrame:
    keys = train.select(ROW_HASH, LABEL, NAME, FOLD).with_row_index("row")
    distinct = keys.group_by(ROW_HASH, LABEL, NAME).agg(pl.col("row", FOLD).min(), repeats=pl.len()).collect()
    order = scramble(distinct[ROW_HASH].to_numpy(), _ORDER_SALT + seed)
    return distinct.with_columns(order=order).sort("order", LABEL, NAME)


def _matrix(train: pl.LazyFrame, coding: Coding, rows: np.ndarray) -> np.ndarray:
    """The given rows in the given order, filled batch by batch."""
    X = np.empty((len(rows), len(coding.columns)), np.float32)
    place = np.full(rows.max() + 1, -1)
    place[rows] = np.arange(len(rows))
    start = 0
    for batch in train.select(coding.names).head(len(place)).collect_batches(chunk_size=100_000):
        places = place[start : start + batch.height]
        X[places[places >= 0]] = coding.encode(batch)[places >= 0]
        start += batch.height
    return X
