"""The `split` and `balance` sections of an experiment."""

from typing import Annotated, ClassVar

from pydantic import Field

from ids_pipeline.settings import Settings, one_of


class SplitSettings(Settings):
    shorthand: ClassVar = "method"

    method: Annotated[str, one_of(("stratified", "time"))] = "stratified"
    """`stratified` or `time` (the latest flows test). Unused when `data.test` is given."""
    test_share: float = Field(0.2, gt=0, lt=1)
    """The share of rows that test."""
    folds: int = Field(5, ge=2, le=20)
    """Validation folds of the training rows."""


class BalanceSettings(Settings):
    shorthand: ClassVar = "method"

    method: Annotated[str, one_of(("smote", "weights", "none"))] = "smote"
    """`smote`, `weights` (class weights) or `none`."""
    max_rows: int | None = Field(1000, ge=1)
    """SMOTE raises no class past this many rows. Set this and `max_factor` to `null` to balance fully."""
    max_factor: float | None = Field(10, ge=1)
    """SMOTE multiplies no class by more than this."""
    neighbours: int = Field(5, ge=1)
    """How many nearest rows of its class a row may be mixed with."""
    power: float = Field(0.5, ge=0, le=1)
    """A class's weight is its rarity to this power: 1 balances fully. After SMOTE, it evens out what the cap left."""
