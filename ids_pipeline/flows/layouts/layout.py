"""What a layout file may say."""

import re
from functools import cached_property
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from ids_pipeline.flows.schema import Role
from ids_pipeline.settings import Settings, Texts


def fold(name: str) -> str:
    """A column's name without its case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


class Target(Settings):
    shorthand: ClassVar = "columns"

    columns: Texts = Field(min_length=1)
    """Where the class is written. The first of these that a row fills counts."""
    classes: dict[str, Texts] = Field(default_factory=dict)
    """Each class with the values that mean it. Other values are classes as they are."""
    otherwise: str | None = None
    """The class of all labelled rows that are neither benign nor listed in `classes`."""


class Headerless(Settings):
    widths: tuple[int, ...]
    """How many fields a row may have. They are the first so many of `columns`."""
    values: dict[str, re.Pattern[str]] = Field(default_factory=dict)
    """Columns with a pattern that most of their values match."""


class Download(Settings):
    url: str = Field(pattern=r"^https?://")
    sha256: str = Field(pattern=r"^[0-9a-f]{64}$")


class Layout(Settings):
    name: str
    """The file's stem."""
    extends: str | None = None
    """A layout to start from. Lists and mappings add to its own; other keys replace them."""
    columns: Texts = ()
    """The data set's columns, in file order."""
    marks: Texts = ()
    """Exact spellings that tell it from layouts with the same columns."""
    aliases: dict[str, Texts] = Field(default_factory=dict)
    """Columns with their other names. These apply to every file."""
    headerless: Headerless | None = None
    """How to recognise its files when they have no header."""
    unset: str | None = None
    """What an absent JSON field stands for."""
    roles: dict[Role, Texts] = Field(default_factory=dict)
    """The columns that hold a flow's ends and its start. All but the destination port are identifiers."""
    identifiers: Texts = ()
    """Further columns that name a flow and do not describe it."""
    labels: Texts = ()
    """Columns that tell of the label and are never features, besides those of `targets`."""
    targets: dict[Literal["binary", "category", "subcategory"], Target] = Field(default_factory=dict)
    """What there is to learn."""
    benign: Texts = ()
    """The benign classes."""
    day_first: bool | None = None
    """Whether 03/07/2017 is in July, for files whose dates do not tell."""
    afternoon_before: int = Field(0, ge=0, le=12)
    """In such dates, an hour below this with no AM or PM is in the afternoon."""
    partitions: tuple[int, int] | None = None
    """The rows of the official training and test files."""
    files: Texts = ()
    """Patterns for the names of the published files."""
    source: str | None = None
    """How to get them."""
    downloads: dict[Annotated[str, Field(pattern=r"^\w[\w+.-]*$")], Download] = Field(default_factory=dict)
    """The files that `fetch` downloads, by name."""

    @cached_property
    def label_columns(self) -> tuple[str, ...]:
        return (*(name for target in self.targets.values() for name in target.columns), *self.labels)

    def fits(self, rows: list[list[str]], width: int) -> bool:
        """Whether rows without a header are this layout's."""
        if not self.headerless or width not in self.headerless.widths or width > len(self.columns):
            return False
        columns = dict(zip(self.columns, zip(*(row for row in rows if len(row) >= width), strict=False), strict=False))
        return all(
            2 * sum(bool(pattern.fullmatch(value.strip())) for value in columns[name]) > len(columns[name])
            for name, pattern in self.headerless.values.items()
            if name in columns
        )
