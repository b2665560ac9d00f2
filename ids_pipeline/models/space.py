"""The range that a tuner may give one parameter."""

from typing import Any, ClassVar, Self

from pydantic import model_validator

from ids_pipeline.errors import InputError
from ids_pipeline.settings import Settings

Value = bool | int | float | str | None
Params = dict[str, Value]


class Dimension(Settings):
    shorthand: ClassVar = "choices"

    choices: tuple[Value, ...] | None = None
    """The values to try. A bare list means this."""
    low: int | float | None = None
    """The least value. Whole numbers for both ends make a whole-numbered range."""
    high: int | float | None = None
    """The greatest value."""
    log: bool = False
    """Spread tries evenly over orders of magnitude."""

    @model_validator(mode="after")
    def _choices_or_range(self) -> Self:
        if self.choices and self.low is None and self.high is None:
            return self
        if self.choices or self.low is None or self.high is None or self.low >= self.high:
            raise ValueError("give a list of choices, or `low` and a greater `high`")
        if self.log and self.low <= 0:
            raise ValueError("a `log` range must start above zero")
        return self


def between(low: float, high: float, *, log: bool = False) -> Dimension:
    return Dimension(low=low, high=high, log=log)


def among(*choices: Any) -> Dimension:
    return Dimension(choices=choices)


def whole(params: Params, name: str) -> int:
    """A parameter that counts something, such as trees or epochs."""
    value = params[name]
    if not isinstance(value, int) or value < 1:
        raise InputError(f"The model's parameter {name} is {value!r}. Give a whole number from 1 up.")
    return value


def real(params: Params, name: str) -> float:
    """A parameter that measures something. YAML reads `1e-3` as text."""
    try:
        return float(str(params[name]))
    except ValueError:
        raise InputError(f"The model's parameter {name} is {params[name]!r}. Give a number.") from None
