"""What every section of an experiment file has in common."""

from collections.abc import Collection
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, model_validator

from ids_pipeline.errors import suggestion


class Settings(BaseModel):
    """A frozen section that refuses unknown keys. A field's docstring is its entry in the manual."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", use_attribute_docstrings=True, allow_inf_nan=False, defer_build=True
    )

    shorthand: ClassVar[str | None] = None
    """The key that a bare value stands for: `tuner: tpe` means `tuner: {method: tpe}`."""

    @model_validator(mode="before")
    @classmethod
    def _spell_out(cls, given: Any) -> Any:
        if not isinstance(given, dict | BaseModel) and cls.shorthand:
            return {cls.shorthand: given}
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key {key!r}. {suggestion(str(key), cls.model_fields)}")
        return given


def one_of(registry: Collection[str]) -> AfterValidator:
    """Accept the names of a registry, and name the nearest one on a typo."""

    def check(name: str) -> str:
        if name not in registry:
            raise ValueError(f"unknown choice {name!r}. {suggestion(name, registry)}")
        return name

    return AfterValidator(check)


def _as_texts(given: Any) -> Any:
    values = given if isinstance(given, list | tuple) else [given]
    return [str(value) if isinstance(value, int | float) else value for value in values]


Texts = Annotated[tuple[str, ...], BeforeValidator(_as_texts)]
"""One value or a list of them; YAML's bare numbers count as text."""
