"""Reads suite files, without Great Expectations: which table each validates, and which columns it names."""

import json
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import ConfigDict, Field, ValidationError, field_validator, model_validator

from ids_pipeline.errors import InputError
from ids_pipeline.flows.schema import Frozen

Table = Literal["columns", "classes", "dataset", "flows"]


class _Name(Frozen):
    name: str


class _Condition(Frozen):
    """The row conditions that are data. The others are text that pandas evaluates as Python."""

    type: Literal["comparison", "nullity", "column_comparison", "and", "or"]
    column: _Name | None = None
    other_column: _Name | None = None
    conditions: tuple["_Condition", ...] = ()

    def columns(self) -> list[str]:
        own = [column.name for column in (self.column, self.other_column) if column]
        return own + [name for condition in self.conditions for name in condition.columns()]


class _Arguments(Frozen):
    """The arguments of an expectation that name columns."""

    column: str | None = None
    column_A: str | None = None
    column_B: str | None = None
    column_list: tuple[str, ...] = ()
    row_condition: _Condition | None = None

    @field_validator("row_condition", mode="before")
    @classmethod
    def _not_code(cls, given: Any) -> Any:
        if isinstance(given, str) or "`" in json.dumps(given):
            raise ValueError(
                "a condition written as text, or holding a backtick, could run code. Write it like "
                '{"type": "comparison", "column": {"name": "Protocol"}, "operator": "==", "parameter": 6}'
            )
        return given

    def columns(self) -> list[str]:
        named = [name for name in (self.column, self.column_A, self.column_B, *self.column_list) if name is not None]
        return named + (self.row_condition.columns() if self.row_condition else [])


class Wording(Frozen):
    """The keys of an expectation's `meta` that word its check."""

    name: str | None = None
    fix: str | None = None
    show: str | None = None


class Rule(Frozen):
    """One expectation, as Great Expectations writes it."""

    model_config = ConfigDict(extra="forbid")

    type: str
    kwargs: dict[str, Any] = Field(default_factory=dict)
    description: str | None = None
    severity: Literal["critical", "warning", "info"] = "critical"
    meta: Wording = Wording.model_construct()
    notes: str | list[str] | None = None
    id: str | None = None

    @field_validator("kwargs")
    @classmethod
    def _readable(cls, kwargs: dict[str, Any]) -> dict[str, Any]:
        _Arguments.model_validate(kwargs)
        return kwargs

    def columns(self) -> list[str]:
        return _Arguments.model_validate(self.kwargs).columns() + ([self.meta.show] if self.meta.show else [])


class _About(Frozen):
    table: Table


class Suite(Frozen):
    path: Path
    meta: _About
    expectations: tuple[Rule, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _answerable(self) -> Self:
        for rule in self.expectations:
            if self.meta.table == "flows" and (
                rule.type.startswith("expect_table_col") or "column_index" in rule.kwargs
            ):
                raise ValueError(f"{rule.type} cannot see all columns of `flows`. Check `name` in the table `columns`")
        return self


def read_suite(path: Path) -> Suite:
    try:
        return Suite.model_validate({"meta": {}} | json.loads(path.read_bytes()) | {"path": path})
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(str(step + 1 if isinstance(step, int) else step) for step in first["loc"]) or "expectations"
        hint = ". Set it to columns, classes, dataset or flows" if first["loc"] == ("meta", "table") else ""
        raise InputError(f"{path}: {where}: {first['msg'].removeprefix('Value error, ')}{hint}.") from error
    except (OSError, ValueError, TypeError, RecursionError) as error:
        raise InputError(f"{path} is not a JSON suite ({error}). Correct it, or take it out of its folder.") from error
