"""The sections of an experiment that say how it runs unattended."""

from pydantic import Field

from ids_pipeline.settings import Settings


class PromotionSettings(Settings):
    holdout: float = Field(0.05, ge=0, lt=0.5)
    """The share of rows, chosen by row hash, that no version trains on and that judges challengers."""
