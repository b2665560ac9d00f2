"""Comparing the cells of a grid, and their baselines."""

from collections import defaultdict
from typing import TYPE_CHECKING

from ids_pipeline.config.experiment import Experiment
from ids_pipeline.errors import AbsentTargetError
from ids_pipeline.resources.store import Summary
from ids_pipeline.search.settings import FeatureSettings, TunerSettings
from ids_pipeline.stages.data import gated
from ids_pipeline.stages.evaluation import evaluation, marks
from ids_pipeline.stages.model import model
from ids_pipeline.stages.partition import side
from ids_pipeline.stages.run import Cell
from ids_pipeline.stages.search import features
from ids_pipeline.stages.stage import Job, Work, stage

if TYPE_CHECKING:
    from ids_pipeline.evaluation.comparison import Arm, Result


def _wanted(experiment: Experiment) -> bool:
    return bool(experiment.evaluation.baselines) or any(options for _, options in experiment.grid)


@stage(after=[evaluation], settings=lambda e: [e.metric, e.evaluation.baselines], applies=_wanted, per_cell=False)
def comparison(whole: Cell) -> Job:
    """The grid's options side by side, with intervals and paired tests that tell a difference from noise."""
    run, known = whole.run, list(whole.run.cells)
    baselines = {cell: _baselines(cell, known) for cell, _ in run.finished(evaluation)}
    done = [cell for cell in known if cell.attempt(evaluation)]
    failures = [
        f"{cell.label} is left out of the comparison: {cell.errors[evaluation]}"
        for cell in known
        if cell not in done and not isinstance(cell.errors[evaluation], AbsentTargetError)
    ]

    def build(work: Work) -> Summary:
        from ids_pipeline.evaluation.comparison import mean_convergence, paired_tests, sentences, standings
        from ids_pipeline.evaluation.exports import export

        arms, metric = _arms(done, baselines), whole.experiment.metric.replace("-", "_")
        tables = {"comparisons": standings(arms, metric), "paired_tests": paired_tests(arms, metric)}
        for name, table in (tables | {"convergence": mean_convergence(arms)}).items():
            work.table(name, table)
            export(table, work.out / "exports", name, marks(done[0]))
        notes = sentences(tables["comparisons"], tables["paired_tests"]) + failures
        return {name: table.to_dicts() for name, table in tables.items()} | {"notes": notes}

    return Job([run.name, [[cell.options, evaluation(cell).digest] for cell in done], failures], build)


def _baselines(cell: Cell, known: list[Cell]) -> list[Cell]:
    """The cell with one search made plain. A baseline that is not among the `known` cells joins them."""
    tuner, wanted = cell.experiment.tuner, cell.experiment.evaluation.baselines
    plain: dict[str, FeatureSettings | TunerSettings] = {}
    if "all-features" in wanted:
        plain["features"] = FeatureSettings.model_validate("all")
    if "random-search" in wanted and tuner.method != "none":
        plain["tuner"] = tuner.model_copy(update={"method": "random"})
    found = []
    for axis, settings in plain.items():
        variant = cell.variant(**{axis: settings})
        variant.options = cell.options | {axis: f"{settings.method} (baseline)"}
        same = [other for other in known if other.experiment == variant.experiment]
        known += [] if same else [variant]
        found.append(same[0] if same else variant)
    return found


def _arms(cells: list[Cell], baselines: dict[Cell, list[Cell]]) -> list["Arm"]:
    from ids_pipeline.evaluation.comparison import Arm

    grouped = defaultdict(list)
    for cell in cells:
        grouped[cell.experiment.data.target or gated(cell).columns.label, _arm_name(cell)].append(cell)
    return [
        Arm(
            target,
            name,
            {cell.experiment.seed: _result(cell) for cell in seeds},
            tuple(map(_arm_name, baselines.get(seeds[0], ()))),
            added=seeds[0] not in baselines,
        )
        for (target, name), seeds in grouped.items()
    ]


def _arm_name(cell: Cell) -> str:
    options = [f"{axis}={name}" for axis, name in cell.options.items() if axis not in ("seed", "target")]
    return ", ".join(options) or cell.run.name


def _result(cell: Cell) -> "Result":
    import polars as pl

    from ids_pipeline.evaluation.comparison import Result
    from ids_pipeline.evaluation.convergence import convergence
    from ids_pipeline.flows.schema import ROW_HASH

    judged, fitted = evaluation(cell), model(cell).summary
    predictions = pl.scan_parquet(judged.path / "tables" / "predictions.parquet", glob=False)
    return Result(
        fitted["validation_score"],
        judged.summary["metrics"],
        tuple(fitted["recipe"]["features"]),
        len(gated(cell).columns.features),
        pl.concat(
            [side(cell, "test").select(flow=ROW_HASH), predictions.select("label", "prediction")], how="horizontal"
        ),
        convergence({name: each.table(name) for each in (features(cell), model(cell)) for name in each.tables}),
    )
