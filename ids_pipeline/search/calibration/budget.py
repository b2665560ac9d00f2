"""Putting a detector under a false-alarm budget."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl

from ids_pipeline.flows.folds import Folds
from ids_pipeline.flows.schema import Column, Schema
from ids_pipeline.models.detector import Detector
from ids_pipeline.models.novelty import Novelty
from ids_pipeline.search.calibration.choice import Candidate
from ids_pipeline.search.calibration.prototypes import METHODS, fit_novelty, with_constants
from ids_pipeline.search.calibration.sample import Sample
from ids_pipeline.search.calibration.thresholds import Scores, Thresholds

_BATCH_ROWS = 100_000


def fitted_novelty(detector: Detector, folds: Folds, sample: Sample, row: pl.DataFrame, method: str) -> Novelty:
    """On the whole sample. `row` is any training flow: it holds the constants."""
    X, seed = folds.real.X, detector.model.header.recipe.seed
    attacks = [X[group.rows] for group in sample.attacks]
    novelty = fit_novelty(X[sample.benign.rows], attacks, folds.header.coding, METHODS[method], seed)
    return with_constants(novelty, _constants(detector.header.data, row))


def with_novelty(detector: Detector, fit: Callable[[str], Novelty], chosen: Candidate) -> Detector:
    novelty = _updated(fit(chosen.method), share=chosen.share, lean=chosen.lean) if chosen.method else None
    return replace(detector, novelty=novelty)


def with_thresholds(detector: Detector, thresholds: Thresholds) -> Detector:
    decision = detector.header.decision.model_copy(update={"threshold": thresholds.attack})
    novelty = detector.novelty and _updated(detector.novelty, threshold=thresholds.novelty)
    return Detector(detector.header.model_copy(update={"decision": decision}), detector.model, novelty)


def share_of(detector: Detector) -> float:
    """The novelty detector's share of the budget."""
    return detector.novelty.header.share if detector.novelty else 0


def scores(detector: Detector, flows: pl.LazyFrame, attack: np.ndarray | None = None) -> Scores:
    """For cleaned flows. Give their attack probabilities where they are known."""
    model, decision, novelty = detector.model, detector.header.decision, detector.novelty
    if attack is None:
        coding = model.header.coding
        attack = _joined(flows, lambda batch, _: decision.attack_probability(model.predict_proba(coding.encode(batch))))
    if novelty is None:
        return Scores(attack)
    return Scores(attack, _joined(flows, lambda batch, at: novelty.score(novelty.coding.encode(batch), attack[at])))


def _joined(flows: pl.LazyFrame, score: Callable[[pl.DataFrame, slice], np.ndarray]) -> np.ndarray:
    parts, done = [np.empty(0, np.float32)], 0
    for batch in flows.collect_batches(chunk_size=_BATCH_ROWS):
        parts.append(score(batch, slice(done, done + batch.height)))
        done += batch.height
    return np.concatenate(parts)


def _constants(schema: Schema, row: pl.DataFrame) -> dict[Column, float]:
    values = {column: row[column.name].item() for column in schema.constants if column.kind == "number"}
    return {column: value for column, value in values.items() if value is not None}


def _updated(novelty: Novelty, **changes: float) -> Novelty:
    return replace(novelty, header=novelty.header.model_copy(update=changes))
