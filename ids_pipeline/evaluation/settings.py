"""The `evaluation` section of an experiment."""

from ids_pipeline.settings import Settings


class EvaluationSettings(Settings):
    pass
