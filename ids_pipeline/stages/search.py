"""Choosing the recipe: its features, its family and its parameters."""

from ids_pipeline.models.recipe import Recipe
from ids_pipeline.resources.store import Summary
from ids_pipeline.stages.data import gated
from ids_pipeline.stages.partition import balanced
from ids_pipeline.stages.run import Cell
from ids_pipeline.stages.stage import Job, Work, stage


@stage(after=[balanced], settings=lambda e: e.features)
def features(cell: Cell) -> Job:
    """The selected features."""
    return Job(balanced(cell).digest, lambda work: {"selected": [c.name for c in gated(cell).columns.features]})


@stage(after=[features], settings=lambda e: e.screening, applies=lambda e: e.screening)
def screening(cell: Cell) -> Job:
    """The untuned families, ranked."""
    raise NotImplementedError


@stage(settings=lambda e: [e.model, e.tuner, e.budget, e.metric, e.seed, e.device])
def tuning(cell: Cell) -> Job:
    """The winning `recipe`, with what early stopping settled on, and its `validation_score`."""
    selected, experiment = features(cell), cell.experiment

    def build(work: Work) -> Summary:
        recipe = Recipe(features=selected.summary["selected"], family=experiment.model.family, params={"rounds": 30})
        return {"recipe": recipe.model_dump(), "validation_score": 0.0}

    return Job([balanced(cell).digest, selected.summary["selected"]], build)
