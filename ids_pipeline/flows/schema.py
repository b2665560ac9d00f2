"""What cleaned flows look like.

A frame of flows has one column per feature, named as in the first training file: Float32 for numbers
(null where missing, never NaN or infinite) and String for categories. Its other columns start with `__`.
"""

from typing import Literal

from pydantic import BaseModel, ConfigDict

FILE = "__file"
"""The input file's name."""
LINE = "__line"
"""The row's line in that file, from 1; its row number in Parquet."""
STATUS = "__status"
"""While scoring: `ok`, or why the row cannot be read."""
LABEL = "__label"
"""The class to learn."""
NAME = "__name"
"""The finest name that the data gives the row's attack; the label where there is no finer one."""
TIME = "__time"
"""When the flow began, as a naive Datetime in microseconds."""
TARGET = "__target_"
"""Prefix of the row's class under each target of its layout."""
ROW_HASH = "__hash"
"""Equal for rows with equal features, in every run and on every machine."""
FOLD = "__fold"
"""The validation fold of a training row."""

Role = Literal["source", "destination", "source_port", "destination_port", "time"]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Column(Frozen):
    name: str
    key: str
    """What matches it across files, whatever its case, spacing or spelling."""
    kind: Literal["number", "category"]


class Schema(Frozen):
    layout: str
    features: tuple[Column, ...]
    constants: tuple[Column, ...] = ()
    """Would be features if they varied. They count in a row's hash, which so stays the same once they do."""
    identifiers: tuple[Column, ...] = ()
    label: str
    """The label column's name in the files."""
    targets: tuple[str, ...] = ()
    """The layout's targets that the files offer."""
    classes: tuple[str, ...]
    """Sorted; the classes of the training files."""
    benign: tuple[str, ...]
    """The benign classes among them."""
    kept: tuple[str, ...] = ()
    """Features that only `keep:` saved from being dropped."""
    roles: dict[Role, str] = {}
    """The columns, among all of the above, that hold a flow's ends and its start."""


class ColumnProfile(Frozen):
    """One feature of the training files, as the gate sees it."""

    name: str
    kind: Literal["number", "category"]
    missing: int
    """Null rows, the invalid ones included."""
    invalid: int
    """Rows that held an infinity or a number past float32."""
    minimum: float | None
    maximum: float | None
    varies: bool
    """Holds two values, or one value and nulls."""
    levels: int | None
    """Distinct values of a category."""
    identifier: bool
    """Looks like an identifier, by name or by value."""
    absent_from: str | None = None
    """The first training file that lacks the column."""


class Labelling(Frozen):
    """Where rows get their class from."""

    column: str | None = None
    """The key of a column whose values are taken as they are."""
    target: str | None = None
    """Else, one of the layout's targets."""
    spellings: dict[str, tuple[str, ...]] = {}
    """The training files' classes under `LABEL` and under each `TARGET`."""


class Cleaned(Frozen):
    """All that cleaning decided and counted. The rows stay in the parsed files; `cleaning.scan` applies this."""

    columns: Schema
    labelling: Labelling = Labelling()
    profile: tuple[ColumnProfile, ...]
    dropped: dict[str, str]
    """Column to reason."""
    class_rows: dict[str, int]
    rows_read: int
    rows_kept: int
    rejected: dict[str, int]
    """Reason to rows; with `rows_kept` they add up to `rows_read`."""
    test_rejected_share: float = 0
    """The share of the test files' rows that cannot be read. Only the gate looks at it."""
    repairs: dict[str, int]
