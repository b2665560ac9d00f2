"""The `budget`, `features`, `screening`, `tuner` and `compute` sections of an experiment."""

from typing import Annotated, ClassVar, Self

from pydantic import Field, model_validator

from ids_pipeline.settings import Settings, one_of

METRICS = ("macro-f1", "accuracy", "balanced-accuracy")
"""Each is a property of `Confusion`."""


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

    method: Annotated[str, one_of(("auto", "all"))] = "auto"
    """The selector."""


class ScreeningSettings(Settings):
    pass


class TunerSettings(Settings):
    shorthand: ClassVar = "method"

    method: Annotated[str, one_of(("none", "tpe"))] = "tpe"
    """The tuner."""


class ComputeSettings(Settings):
    threads: int | None = Field(None, ge=1)
    """Threads to use. By default, every core that the process or its container may use."""
