"""The `budget`, `features`, `screening`, `tuner` and `compute` sections of an experiment."""

import re
from typing import Annotated, ClassVar, Self

from pydantic import Field, field_validator, model_validator

from ids_pipeline.models.families import FAMILIES, PAPER_A
from ids_pipeline.models.settings import ModelSettings
from ids_pipeline.models.space import Dimension
from ids_pipeline.search.methods import OPTIMISERS, SELECTORS, TUNERS
from ids_pipeline.settings import Settings, Texts, one_of

METRICS = ("macro-f1", "accuracy", "balanced-accuracy")
"""Each is a property of `Confusion`."""

FamilyName = Annotated[str, one_of(FAMILIES)]


class Budget(Settings):
    shorthand: ClassVar = "seconds"

    seconds: float | None = Field(None, gt=0)
    """Wall seconds for selection, screening and tuning together."""
    trials: int | None = Field(None, ge=1)
    """Tuning trials. Nothing then depends on the clock, so the same seed gives the same model."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if (self.seconds is None) == (self.trials is None):
            raise ValueError("give either `seconds` or `trials`")
        return self


class FeatureSettings(Settings):
    shorthand: ClassVar = "method"

    method: Annotated[str, one_of(SELECTORS)] = "auto"
    """The selector."""
    of: tuple["FeatureSettings", ...] = ()
    """The selectors that `intersection` or `union` combines."""
    targets: Texts = ()
    """Select for each of these targets of the layout, or for `all` that it has, and keep what each of them chose."""
    count: int | None = Field(None, ge=1)
    """The most features to keep. Without it, a ranking selector keeps the better half."""
    components: Annotated[int, Field(ge=1)] | Annotated[float, Field(gt=0, lt=1)] | None = None
    """Project the selection on this many principal components, or this share of variance; 0.95 for `pca`."""
    penalty: float = Field(0.01, ge=-1, le=1)
    """For an optimiser: the validation score that using every feature costs. Below zero, it favours large subsets."""
    classifier: ModelSettings = Field(default_factory=lambda: ModelSettings(family="decision-tree"))
    """For an optimiser: the model that judges a subset."""
    proposals: int = Field(400, ge=1)
    """For an optimiser: how many subsets it proposes, unless the budget's seconds end first."""
    population: int = Field(20, ge=4)
    """For an optimiser: how many subsets it holds at a time."""
    rows: int = Field(3000, ge=100)
    """For an optimiser: the training rows of each fit while it explores. Its finalists get ten times as many."""

    @model_validator(mode="after")
    def _combines_several(self) -> Self:
        if (len(self.of) < 2) if self.method in ("intersection", "union") else self.of:
            raise ValueError("`method: intersection` and `method: union`, and only they, list two or more under `of`")
        if any(part.projection for part in self.of):
            raise ValueError("principal components cannot be combined; put `components` beside `of` instead")
        return self

    @property
    def projection(self) -> int | float | None:
        return self.components or (0.95 if self.method == "pca" else None)

    @property
    def parts(self) -> list["FeatureSettings"]:
        """Itself and every selector within it."""
        return [self, *(inner for part in self.of for inner in part.parts)]

    def across(self, offered: tuple[str, ...]) -> tuple[str, ...]:
        return offered if self.targets == ("all",) else self.targets

    def searches(self, offered: tuple[str, ...] = ()) -> int:
        """How many times it runs an optimiser on data that offers these targets."""
        each = (self.method in OPTIMISERS) + sum(part.searches(offered) for part in self.of)
        return each * (len(self.across(offered)) or 1)


class ScreeningSettings(Settings):
    shorthand: ClassVar = "families"

    families: tuple[FamilyName, ...] = Field(tuple(PAPER_A), min_length=1)
    """The families to race; by default, the nineteen of the `optuna-xgboost` experiment."""
    keep: int = Field(1, ge=1)
    """How many of the best go on to the tuner, which shares its budget among them."""
    rows: int = Field(10_000, ge=100)
    """The training rows of the last round."""
    seconds: float | None = Field(None, gt=0)
    """The time limit of one family in one round. By default a share of the budget's seconds; none under trials."""


class TunerSettings(Settings):
    shorthand: ClassVar = "method"

    method: Annotated[str, one_of(TUNERS)] = "tpe"
    """The tuner."""
    space: dict[FamilyName, dict[str, Dimension]] = Field(default_factory=dict)
    """For a family: the parameters to search in place of its own, each a list or `{low, high, log}`."""
    rows: int | None = Field(None, ge=100)
    """The training rows of each fit. By default what the budget's seconds allow, or a fifth under trials."""
    folds: int | None = Field(None, ge=1)
    """Score on only this many of the folds."""
    prune: bool = True
    """End a trial that is behind the leaders after a fold or, for a deep model, an epoch."""
    guard: bool = True
    """Keep the defaults unless the best trial beats them by more than two standard errors."""
    population: int = Field(8, ge=4)
    """For an optimiser or `cma-es`: how many candidates it holds at a time."""
    steps: int = Field(3, ge=2)
    """For the grids: how many values a range gives."""
    factor: int = Field(3, ge=2)
    """For `halving-grid`: each round keeps one candidate in this many, and multiplies the rows by it."""


class ComputeSettings(Settings):
    threads: int | None = Field(default=None, ge=1)
    """Threads to use on this machine. By default, every core that the process or its container may use."""
    scheduler: str | None = None
    """A running Dask scheduler, as `tcp://HOST:PORT` or `tls://HOST:PORT`. Its workers score the searches' trials."""
    final_fit: Annotated[str, one_of(("auto", "cluster", "local"))] = "auto"
    """Where XGBoost's final model is fitted. `auto` is `cluster` under tcp://; TLS cannot cover XGBoost's traffic."""

    @field_validator("scheduler")
    @classmethod
    def _whole_address(cls, address: str | None) -> str | None:
        if address is None:
            return None
        found = re.fullmatch(r"(tcp://|tls://)?([\w.-]+|\[[0-9a-fA-F:]+\]):(\d{1,5})", address, re.ASCII)
        if not found or not 0 < int(found[3]) < 2**16:
            raise ValueError("give the address that `dask scheduler` prints, such as tcp://10.0.0.5:8786")
        return address if found[1] else f"tcp://{address}"

    @model_validator(mode="after")
    def _cluster_is_named(self) -> Self:
        if self.final_fit == "cluster" and not self.scheduler:
            raise ValueError("`final_fit: cluster` needs a `scheduler`")
        return self

    def spreads_fit(self, family: str) -> bool:
        unencrypted = self.final_fit == "auto" and (self.scheduler or "").startswith("tcp://")
        return family == "xgboost" and (unencrypted or self.final_fit == "cluster")
