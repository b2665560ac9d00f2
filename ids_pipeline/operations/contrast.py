"""How two detectors differ on the same labelled rows, and how much of that could be chance."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import polars as pl

from ids_pipeline.models.confusion import Confusion
from ids_pipeline.operations.settings import PromotionSettings

RESAMPLES = 200


@dataclass(frozen=True)
class Contrast:
    holdout: str
    measure: str
    rows: int
    champion: float
    challenger: float
    loss: float
    """How much worse the challenger is."""
    allowed: float

    @property
    def worse(self) -> bool:
        return self.loss > self.allowed

    def __str__(self) -> str:
        return f"{self.measure} {self.champion:.3f} -> {self.challenger:.3f}"


def contrasts(holdout: str, rows: pl.DataFrame, benign: Collection[str], settings: PromotionSettings) -> list[Contrast]:
    """Macro-F1, the false-alarm rate and each attack's recall, for rows of `truth`, `champion` and `challenger`."""
    verdicts = pl.col("champion", "challenger")
    found = [_macro_f1(holdout, rows, settings)]
    if (normal := rows.filter(pl.col("truth").is_in(benign))).height:
        alarms = normal.select(~verdicts.is_in(benign))
        found.append(_rate(holdout, "false-alarm rate", alarms, -1, settings.false_alarm_rate, settings.noise))
    for name in sorted(set(rows["truth"].unique()) - set(benign)):
        hits = rows.filter(truth=name).select(verdicts == pl.lit(name))
        found.append(_rate(holdout, f"recall of {name}", hits, 1, settings.recall, settings.noise))
    return found


def _rate(holdout: str, measure: str, events: pl.DataFrame, sign: int, tolerance: float, noise: float) -> Contrast:
    """As in McNemar's test, only rows on which the two disagree carry noise."""
    old, new = events.mean().row(0)
    error = float((events["champion"] != events["challenger"]).sum()) ** 0.5 / events.height
    return Contrast(holdout, measure, events.height, old, new, sign * (old - new), tolerance + noise * error)


def _macro_f1(holdout: str, rows: pl.DataFrame, settings: PromotionSettings) -> Contrast:
    """Its noise comes from a paired bootstrap."""
    cells = rows.group_by("truth", "champion", "challenger").len().sort(pl.all())
    names, codes = np.unique(cells.drop("len").to_numpy(), return_inverse=True)
    truth, *verdicts = codes.reshape(-1, 3).T

    def scores(weight: np.ndarray) -> list[float]:
        return [Confusion.of(truth, verdict, len(names), weight).macro_f1 for verdict in verdicts]

    counts = cells["len"].to_numpy()
    draws = np.random.default_rng(0).multinomial(rows.height, counts / rows.height, RESAMPLES)
    error = float(np.diff([scores(draw) for draw in draws]).std())
    old, new = scores(counts)
    return Contrast(holdout, "macro-F1", rows.height, old, new, old - new, settings.macro_f1 + settings.noise * error)
