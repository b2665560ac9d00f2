"""The `data` section of an experiment."""

from typing import ClassVar, Self

from pydantic import Field, model_validator

from ids_pipeline.settings import Settings, Texts


class SimulationSettings(Settings):
    shorthand: ClassVar = "rows"

    rows: int = Field(20_000, ge=100)
    """How many synthetic flows to write."""
    seed: int = Field(0, ge=0)
    """The simulator's seed."""


class DataSettings(Settings):
    shorthand: ClassVar = "files"

    files: Texts = ()
    """Labelled flow files, folders or globs; relative paths start at the home."""
    test: Texts = ()
    """Files to test on. With them, all of `files` is for training."""
    simulate: SimulationSettings | None = None
    """Use synthetic flows in place of `files`."""
    layout: str | None = None
    """The files' layout. By default it is recognised from their content."""
    label: str | None = None
    """The column to learn, with its values as they are."""
    target: str | None = None
    """One of the layout's targets: `binary`, `category` or `subcategory`."""
    benign: Texts = ()
    """The benign classes, where their names do not tell."""
    keep: Texts = ()
    """Columns to keep as features although cleaning would drop them. Results are marked."""
    drop: Texts = ()
    """Further columns to leave out."""
    rules: str | None = None
    """A YAML file of rules that label unlabelled flows by address, port and time."""
    window_days: float | None = Field(None, gt=0, le=36_500)
    """Use only the flows of this many days up to the newest one."""

    @model_validator(mode="after")
    def _one_source_and_one_label(self) -> Self:
        if bool(self.files) == bool(self.simulate):
            raise ValueError("give either `files` or `simulate`")
        if self.label and self.target:
            raise ValueError("give `label` (a column) or `target` (one of the layout's targets), not both")
        return self
