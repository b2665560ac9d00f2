"""Selecting the features."""

from functools import partial
from typing import TYPE_CHECKING, Any

from ids_pipeline.config.experiment import Experiment
from ids_pipeline.errors import InputError, suggestion
from ids_pipeline.flows.schema import LABEL, TARGET
from ids_pipeline.models.families import FAMILIES
from ids_pipeline.resources.store import Summary
from ids_pipeline.search.allowance import Allowance
from ids_pipeline.search.methods import OPTIMISERS, SELECTORS
from ids_pipeline.search.settings import FeatureSettings
from ids_pipeline.stages.data import gated
from ids_pipeline.stages.partition import balanced, side, split
from ids_pipeline.stages.run import Cell
from ids_pipeline.stages.searching import SELECTION_SHARE, context, share_of_seconds
from ids_pipeline.stages.stage import Job, Work, stage

if TYPE_CHECKING:
    from ids_pipeline.flows.folds import Folds


def _settings(experiment: Experiment) -> list[Any]:
    searching = [experiment.metric, experiment.budget.seconds, experiment.device]
    return [experiment.features, experiment.seed, searching if experiment.features.searches() else None]


@stage(after=[balanced], settings=_settings, version=2)
def features(cell: Cell) -> Job:
    """The selected features, with the reason why each of the others is dropped."""
    settings, targets = cell.experiment.features, gated(cell).columns.targets

    def build(work: Work) -> Summary:
        allowance = Allowance(share_of_seconds(cell.experiment, SELECTION_SHARE))
        from ids_pipeline.search.selection import Selection, kept

        relabelled = {target: partial(_relabelled, cell, target) for target in targets}
        selection = Selection(context(cell, work), allowance, settings.searches(targets), relabelled)
        choice = selection.choose(settings)
        work.table("selected_features", [{"name": n, "selected": not why, "reason": why} for n, why in choice.items()])
        work.table("selection_trials", [row for history in selection.histories for row in history])
        if any(part.method == "correlation" for part in settings.parts):
            from ids_pipeline.search.selectors.heat_map import draw_heat_map

            draw_heat_map(selection.context.folds, kept(choice), work.out / "figures" / "correlation.png")
        dropped = {name: reason for name, reason in choice.items() if reason}
        return {
            "method": settings.method,
            "selected": kept(choice),
            "components": settings.projection,
            "dropped": dropped,
        }

    return Job([balanced(cell).digest, _other_targets(cell)], build, _libraries(settings))


def _other_targets(cell: Cell) -> Any:
    """What a selection across targets reads besides the folds."""
    offered = gated(cell).columns.targets
    wanted = [target for part in cell.experiment.features.parts for target in part.across(offered)]
    for target in wanted:
        if target not in offered:
            raise InputError(
                f"`features.targets` names {target!r}, which the data lacks. {suggestion(target, offered)}"
            )
    return [split(cell).files["train.parquet"], cell.experiment.balance] if wanted else None


def _relabelled(cell: Cell, target: str) -> "Folds":
    """This cell's own training rows: another target's split would draw on this cell's test rows."""
    import polars as pl

    from ids_pipeline.flows import balancing

    train, schema, experiment = side(cell, "train"), gated(cell).columns, cell.experiment
    label = pl.col(TARGET + target)
    benign = train.filter(pl.col(LABEL).is_in(schema.benign)).select(label.unique().drop_nulls()).collect().to_series()
    rows = train.filter(label.is_not_null()).with_columns(label.alias(LABEL))
    real = balancing.real_folds(rows, schema.model_copy(update={"benign": tuple(benign)}), experiment.seed)
    return balancing.balanced(real, experiment.balance, experiment.seed)


def _libraries(settings: FeatureSettings) -> set[str]:
    judges = [FAMILIES[part.classifier.family] for part in settings.parts if part.method in OPTIMISERS]
    trimming = [SELECTORS["importance"] for part in settings.parts if part.count]
    selectors = [SELECTORS[part.method] for part in settings.parts]
    return {name for user in (*selectors, *trimming) for name in user.libraries}.union(*(j.libraries for j in judges))
