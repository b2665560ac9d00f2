"""The registry of model families. It imports none of their libraries."""

from ids_pipeline.models.families.boosting import BOOSTING
from ids_pipeline.models.families.trees import TREES
from ids_pipeline.models.family import Family

FAMILIES: dict[str, Family] = BOOSTING | TREES
