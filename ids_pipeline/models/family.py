"""What the pipeline needs to know of a kind of model, without importing its library."""

from dataclasses import dataclass, field
from typing import Literal

from ids_pipeline.models.space import Dimension, Params

Inputs = Literal["raw", "imputed", "scaled"]
"""`raw` keeps NaN and ranks levels; `imputed` also fills NaN; `scaled` fills, scales and one-hot encodes."""


@dataclass(frozen=True)
class Family:
    module: str
    """Under `ids_pipeline.models.learners`. It has `fit(task, params)` and `load(folder)`: see `learning`."""
    inputs: Inputs
    defaults: Params = field(default_factory=dict)
    """Good known settings: the untuned model, and a tuner's first trial."""
    space: dict[str, Dimension] = field(default_factory=dict)
    accepts: tuple[str, ...] = ()
    """Parameters that users may set besides those with a default."""
    row_cap: int | None = None
    """The most training rows that it can take in reasonable time."""
    libraries: tuple[str, ...] = ("scikit-learn",)
    """Distributions whose version can change the fitted model."""
    extra: str | None = None
    """The optional extra that it needs."""
