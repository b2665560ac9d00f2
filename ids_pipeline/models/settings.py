"""The `model` section of an experiment."""

from typing import Annotated, ClassVar

from ids_pipeline.models.families import FAMILIES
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
