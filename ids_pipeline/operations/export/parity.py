"""Showing that an exported detector decides as the detector does."""

import numpy as np
import polars as pl

from ids_pipeline.errors import PipelineError
from ids_pipeline.flows.schema import Column, Frozen
from ids_pipeline.models.detector import Detector
from ids_pipeline.operations.export.runtime import Runtime

TOLERANCE = 1e-4
"""For probabilities. Decisions must be equal."""
ALTERED_FLOWS = 500
UNSEEN = "a level that no training flow had"


class Parity(Frozen):
    held_out: int
    altered: int
    """Copies of held-out flows that were given missing values and unseen categories."""
    gap: float
    """The greatest difference between two probabilities."""


def check_parity(detector: Detector, runtime: Runtime, held_out: pl.DataFrame) -> Parity:
    real = held_out.select(pl.selectors.by_name([column.name for column in detector.columns]))
    flows = pl.concat([real, _altered(real, detector.columns)])
    expected, exported = detector.predict(flows), runtime.predict(flows)
    differing = ((expected["prediction"] != exported["prediction"]) | (expected["alert"] != exported["alert"])).sum()
    gaps = [expected[name].to_numpy() - exported[name].to_numpy() for name in ("probabilities", "attack_probability")]
    gap = float(np.abs(np.column_stack(gaps)).max())
    if differing or not gap <= TOLERANCE:
        raise PipelineError(
            f"The export is refused, and nothing is written: in ONNX, {differing:,} of {flows.height:,} flows get "
            f"another decision, and probabilities differ by up to {gap:.2g}. "
            "Score with `ids-pipeline score`, or train another model family and export that."
        )
    return Parity(held_out=real.height, altered=flows.height - real.height, gap=gap)


def _altered(real: pl.DataFrame, columns: tuple[Column, ...]) -> pl.DataFrame:
    """The first copy loses no value, each next one more, and the last all."""
    random, shares = np.random.default_rng(0), np.linspace(0, 1, ALTERED_FLOWS) ** 3

    def alter(column: Column) -> pl.Expr:
        unseen = pl.Series(random.random(ALTERED_FLOWS) < 0.5)
        gone = pl.when(unseen).then(pl.lit(UNSEEN)) if column.kind == "category" else None
        lost = pl.Series(random.random(ALTERED_FLOWS) < shares)
        return pl.when(lost).then(gone).otherwise(pl.selectors.by_name(column.name)).alias(column.name)

    return real.sample(ALTERED_FLOWS, with_replacement=True, seed=0).select(map(alter, columns))
