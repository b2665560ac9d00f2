"""The `model` section of an experiment."""

from typing import Annotated, ClassVar, Self

from pydantic import Field, model_validator

from ids_pipeline.models.families import EXPORTABLE, FAMILIES
from ids_pipeline.models.space import Params
from ids_pipeline.settings import Settings, one_of


class ModelSettings(Settings):
    shorthand: ClassVar = "family"

    family: Annotated[str, one_of(FAMILIES)] = "xgboost"
    """The kind of model. With `screening`, the winner takes its place."""
    params: Params = {}  # noqa: RUF012
    """Parameters to fix. The tuner leaves them alone."""
    scaling: Annotated[str, one_of(("standard", "min-max"))] = "standard"
    """`standard` or `min-max`, for the families that need scaled inputs."""
    max_kb: float | None = Field(None, gt=0)
    """The most kilobytes that the exported bundle may take. A larger model is refitted with fewer or smaller trees."""

    @model_validator(mode="after")
    def _limit_is_measurable(self) -> Self:
        if self.max_kb and self.family not in EXPORTABLE:
            raise ValueError(f"`max_kb` limits the exported size, so it needs one of: {', '.join(EXPORTABLE)}")
        return self
