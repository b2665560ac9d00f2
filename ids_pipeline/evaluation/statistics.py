"""How sure a score, or a difference between two scores, is."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.special import stdtr, stdtrit

from ids_pipeline.models.confusion import Confusion

ALPHA = 0.05
_DRAWS = 300


@dataclass(frozen=True)
class Estimate:
    mean: float
    error: float
    freedom: float

    @property
    def interval(self) -> tuple[float, float]:
        margin = float(stdtrit(self.freedom, 1 - ALPHA / 2)) * self.error
        return self.mean - margin, self.mean + margin

    @property
    def p_value(self) -> float:
        """Two-sided, against a true mean of zero."""
        if not self.error:
            return float(self.mean == 0)
        return float(2 * stdtr(self.freedom, -abs(self.mean) / self.error))


def estimate(values: Sequence[float], sampling_variances: Sequence[float]) -> Estimate:
    """The mean of one value per seed.

    The seeds' spread averages out, but the chance in which flows were captured does not: every seed draws on the same
    ones. The two variances are added, with the Welch-Satterthwaite degrees of freedom.
    """
    seeds = len(values)
    spread = float(np.var(values, ddof=1)) / seeds if seeds > 1 else 0.0
    variance = spread + float(np.mean(sampling_variances))
    freedom = (seeds - 1) * (variance / spread) ** 2 if spread else np.inf
    return Estimate(float(np.mean(values)), variance**0.5, freedom)


def bootstrap(flows: pl.DataFrame, predictions: Sequence[pl.Series], metric: str) -> np.ndarray:
    """Each model's metric (a row) on the test rows as they are (column 0), then on redraws that all models share.

    `flows` has `flow`, equal for rows with equal features, and `label`. This is Rubin's Bayesian bootstrap over
    distinct flows: repeats are no further evidence, and a rare class never drops out of a macro average.
    """
    models = [f"model {place}" for place in range(len(predictions))]
    rows = flows.with_columns(**dict(zip(models, predictions, strict=True)))
    alike = rows.group_by("flow", "label", *models).len("repeats").group_by("repeats", "label", *models).len("flows")
    alike = alike.sort(pl.all())
    names = sorted({name for column in ("label", *models) for name in alike[column]})
    truth, *guesses = (alike[column].cast(pl.Enum(names)).to_physical().to_numpy() for column in ("label", *models))
    count, repeats = alike["flows"].to_numpy(), alike["repeats"].to_numpy()
    weights = np.vstack([count, np.random.default_rng(0).gamma(count, size=(_DRAWS, len(count)))]) * repeats
    return np.array(
        [[getattr(Confusion.of(truth, guess, len(names), weight), metric) for weight in weights] for guess in guesses]
    )


def holm(p_values: Sequence[float]) -> np.ndarray:
    """Adjusted so that the chance of any false finding among them is at most the level they are compared with."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return adjusted[np.argsort(order)]


def stability(selections: Sequence[Collection[str]], features: int) -> float | None:
    """Nogueira's index: 1 for equal selections, about 0 for random ones. Undefined if all features are always kept."""
    runs = len(selections)
    shares = np.array(list(Counter(name for selected in selections for name in selected).values())) / runs
    size = shares.sum() / features
    if runs < 2 or size >= 1:
        return None
    return float(1 - runs / (runs - 1) * (shares @ (1 - shares)) / features / (size * (1 - size)))
