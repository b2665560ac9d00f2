"""What the driver asks of a backend, what comes back, and what the history holds."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from ids_pipeline.flows.schema import Frozen
from ids_pipeline.models.recipe import Recipe
from ids_pipeline.search.validation import Fidelity


class Outcome(Frozen):
    state: Literal["complete", "pruned", "failed"]
    curve: tuple[float, ...] = ()
    """After each scored fold, the metric over all folds so far."""
    fold_values: tuple[float, ...] = ()
    epoch_losses: tuple[float, ...] = ()
    """A deep model's least loss so far, after each epoch of the first fold."""
    settled: dict[str, int] = {}  # noqa: RUF012
    figures: dict[str, float | None] = {}  # noqa: RUF012
    seconds: float = 0
    error: str | None = None
    """Why it failed, or that time ran out."""

    @property
    def value(self) -> float | None:
        return self.curve[-1] if self.curve else None


@dataclass(frozen=True)
class Terms:
    """How the recipes of one batch are scored."""

    fidelity: Fidelity = field(default_factory=Fidelity)
    prune: bool = False
    insist: bool = False
    """Finish the first fold whatever the time, and count the folds that fit as a complete trial."""
    seconds: float = math.inf
    """The time limit of each recipe."""
    figures: bool = False
    """Also work out the figures of the screening table."""


@dataclass(frozen=True)
class Request:
    """All that a worker needs besides the folds. Its outcome depends on nothing that runs beside it."""

    recipe: Recipe
    terms: Terms
    rivals: tuple[Outcome, ...] = ()
    """The leaders before this batch, against which it is pruned."""
    deadline: float = math.inf
    """In seconds since the epoch."""

    @cached_property
    def key(self) -> str:
        return f"{self.recipe.model_dump_json()} {self.terms.fidelity}"


@dataclass(frozen=True)
class Predictions:
    """The validation rows of the scored folds, with the probabilities of models that did not train on them."""

    y: np.ndarray
    weight: np.ndarray
    probabilities: np.ndarray
    fold: np.ndarray


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    predictions: Predictions | None = None


@dataclass(frozen=True, eq=False)
class Trial:
    number: int
    request: Request
    outcome: Outcome
    repeat: bool
    """Proposed before, so not fitted again."""

    @property
    def recipe(self) -> Recipe:
        return self.request.recipe

    @property
    def complete(self) -> bool:
        return self.outcome.state == "complete"

    @property
    def loss(self) -> float:
        """What a method is told. A pruned trial counts as staying as far behind its rivals as it was."""
        curve, rivals = self.outcome.curve, self.request.rivals
        if not curve:
            return math.inf
        ahead = [rival.curve[-1] - rival.curve[len(curve) - 1] for rival in rivals if len(rival.curve) >= len(curve)]
        return 1 - curve[-1] - float(np.mean(ahead or [0]))

    def row(self) -> dict[str, object]:
        """The columns that every table of trials has."""
        return {
            "number": self.number,
            "state": self.outcome.state,
            "value": self.outcome.value,
            "rows_per_class": self.request.terms.fidelity.rows_per_class,
            "repeated": self.repeat,
            "seconds": 0.0 if self.repeat else self.outcome.seconds,
            "error": self.outcome.error,
        }
