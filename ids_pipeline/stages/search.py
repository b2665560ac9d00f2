"""Choosing the recipe's family and its parameters."""

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ids_pipeline.models.families import FAMILIES
from ids_pipeline.models.recipe import Recipe
from ids_pipeline.resources.store import Summary
from ids_pipeline.search.allowance import Allowance
from ids_pipeline.search.methods import TUNERS
from ids_pipeline.stages.features import features
from ids_pipeline.stages.partition import balanced
from ids_pipeline.stages.run import Cell
from ids_pipeline.stages.searching import SCREENING_SHARE, context, share_of_seconds
from ids_pipeline.stages.stage import Job, Work, stage

if TYPE_CHECKING:
    from ids_pipeline.search.context import Context
    from ids_pipeline.search.tuning import Tuned

__all__ = ["features", "screening", "tuning"]


@stage(
    after=[features],
    settings=lambda e: [e.screening, e.model.scaling, e.budget.seconds, e.metric, e.seed, e.device],
    applies=lambda e: e.screening,
)
def screening(cell: Cell) -> Job:
    """The untuned families, ranked by a race on growing samples. The best are `kept` for the tuner."""
    settings = cell.experiment.screening
    assert settings

    def build(work: Work) -> Summary:
        allowance = Allowance(share_of_seconds(cell.experiment, SCREENING_SHARE))
        from ids_pipeline.search.screening import screen

        search = context(cell, work)
        untuned = [start.model_copy(update={"params": {}}) for start in _starts(cell, search, settings.families)]
        rows = screen(search, untuned, settings, allowance)
        work.table("screening", rows)
        return {"kept": [row["family"] for row in rows if row["kept"]], "ranking": rows}

    return Job(_inputs(cell), build, _libraries(settings.families))


@stage(settings=lambda e: [e.model, e.tuner, e.budget, e.metric, e.seed, e.device], version=2)
def tuning(cell: Cell) -> Job:
    """The winning `recipe`, with what early stopping settled on, and its `validation_score`."""
    experiment = cell.experiment
    families = screening(cell).summary["kept"] if experiment.screening else [experiment.model.family]

    def build(work: Work) -> Summary:
        allowance = Allowance(_seconds_left(cell), experiment.budget.trials)
        from ids_pipeline.search.tuning import tune

        search = context(cell, work)
        tuned = tune(search, _starts(cell, search, families), experiment.tuner, allowance)
        return _stored(tuned, work) | {"tuner": experiment.tuner.method, "seconds": allowance.elapsed}

    return Job([_inputs(cell), families], build, _libraries(families).union(TUNERS[experiment.tuner.method].libraries))


def _stored(tuned: "Tuned", work: Work) -> Summary:
    import numpy as np

    winner = tuned.verdict.winner
    work.table("trials", tuned.rows())
    np.savez(work.out / "out_of_fold.npz", **vars(tuned.predictions))
    (work.out / tuned.study.name).write_bytes(tuned.study.read_bytes())
    states = Counter(trial.outcome.state for trial in tuned.trials)
    return {
        "recipe": tuned.recipe.model_dump(),
        "validation_score": winner.outcome.value,
        "validation_folds": len(winner.outcome.curve),
        "rows_per_class": winner.request.terms.fidelity.rows_per_class,
        "winner": winner.number,
        "reason": tuned.verdict.reason,
        "trials": len(tuned.trials),
        **{f"{state}_trials": states[state] for state in ("complete", "pruned", "failed")},
        "study": tuned.study.name,
    }


def _seconds_left(cell: Cell) -> float | None:
    budget = cell.experiment.budget.seconds
    spent = features(cell).seconds + (screening(cell).seconds if cell.experiment.screening else 0)
    return budget and max(budget - spent, 0)


def _starts(cell: Cell, search: "Context", families: Iterable[str]) -> list[Recipe]:
    """The model's fixed parameters belong to its own family alone."""
    model, chosen = cell.experiment.model, features(cell).summary
    models = [
        model if name == model.family else model.model_copy(update={"family": name, "params": {}})
        for name in dict.fromkeys(families)
    ]
    return [search.recipe(each, chosen["selected"], chosen["components"]) for each in models]


def _inputs(cell: Cell) -> list[object]:
    return [balanced(cell).digest, features(cell).summary["selected"], features(cell).summary["components"]]


def _libraries(families: Iterable[str]) -> set[str]:
    return {name for family in families for name in FAMILIES[family].libraries}
