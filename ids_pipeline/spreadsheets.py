"""Keeping users' text from becoming a formula when a CSV file is opened in a spreadsheet."""

import re
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import polars as pl

_FORMULA = r"(?s)^(?:[\t\r]|\s*[=+@-].|\s*=)"
_NUMBER = r"^[-+]?[0-9]+(?:\.[0-9]*)?(?:[eE][-+]?[0-9]+)?$"


def defused(value: Any) -> Any:
    """Text that starts like a formula gets a leading apostrophe."""
    risky = isinstance(value, str) and re.match(_FORMULA, value) and not re.match(_NUMBER, value)
    return f"'{value}" if risky else value


def defused_frame(frame: "pl.DataFrame") -> "pl.DataFrame":
    """The same for every name and text cell of a frame."""
    safe = frame.with_columns(_defused_column(column) for column in frame if column.dtype.to_python() is str)
    return safe.rename(defused)


def _defused_column(text: "pl.Series") -> "pl.Series":
    text = text.cast(str)
    risky = text.str.contains(_FORMULA)
    return ("'" + text).zip_with(risky & ~text.str.contains(_NUMBER), text).alias(text.name) if risky.any() else text
