"""The assets of one experiment.

They share one op, which runs any subset of them in one process: the store, not Dagster, decides what to recompute,
and each further process would spend seconds on imports.
"""

from collections.abc import Iterator

import dagster as dg

from ids_pipeline.assets.results import check_results, materialisation
from ids_pipeline.assets.session import Session
from ids_pipeline.config.cells import cells
from ids_pipeline.config.experiment import Experiment
from ids_pipeline.errors import PipelineError
from ids_pipeline.resources.digests import digest_of
from ids_pipeline.stages.data import clean
from ids_pipeline.stages.graph import stages_of
from ids_pipeline.stages.run import Run
from ids_pipeline.stages.stage import Stage

UNATTENDED_TAG = "ids-pipeline/unattended"
"""Schedules and sensors put this tag on the runs that they request."""


def dagster_name(name: str) -> str:
    """An experiment's name as Dagster allows it for a group, an op or a job."""
    return name.replace("-", "_")


def experiment_assets(name: str, experiment: Experiment) -> dg.AssetsDefinition:
    stages = stages_of(experiment)

    @dg.multi_asset(
        name=f"{dagster_name(name)}_stages",
        specs=[_spec(name, experiment, stage, stages) for stage in stages],
        check_specs=[
            dg.AssetCheckSpec(check, asset=[name, stage.name], description=description, blocking=stage is clean)
            for stage in stages
            for check, description in stage.checks.items()
        ],
        can_subset=True,
    )
    def assets(context: dg.AssetExecutionContext, session: dg.ResourceParam[Session]) -> Iterator[object]:
        with session.open(name, unattended=UNATTENDED_TAG in context.run.tags) as run:
            for stage in run.stages:
                yield from _events(context, session, run, stage)
            error = session.conclude(run)
        if isinstance(error, PipelineError):
            raise dg.Failure(str(error), allow_retries=False)
        if error:
            raise error

    return assets


def experiment_job(name: str, experiment: Experiment):  # type: ignore[no-untyped-def]  # noqa: ANN201
    keys = [dg.AssetKey([name, stage.name]) for stage in stages_of(experiment)]
    return dg.define_asset_job(f"run_{dagster_name(name)}", keys, description=experiment.description or None)


def _events(context: dg.AssetExecutionContext, session: Session, run: Run, stage: Stage) -> Iterator[object]:
    key = dg.AssetKey([run.name, stage.name])
    checks = [check.name for check in context.selected_asset_check_keys if check.asset_key == key]
    if (key in context.selected_asset_keys or checks) and (results := session.resolve(run, stage)):
        if key in context.selected_asset_keys:
            yield materialisation(key, results, computed=key.to_user_string() in session.computed)
        yield from check_results(key, checks, results)


def _spec(name: str, experiment: Experiment, stage: Stage, stages: tuple[Stage, ...]) -> dg.AssetSpec:
    settings = [stage.settings(each) for _, each in cells(experiment)] if stage.per_cell else stage.settings(experiment)
    synthetic = " Its flows and figures are synthetic." if experiment.data.simulate else ""
    return dg.AssetSpec(
        [name, stage.name],
        deps=[[name, before.name] for before in _nearest(stage, stages)],
        description=f"{stage.plan.__doc__}{synthetic}",
        group_name=dagster_name(name),
        code_version=digest_of([stage.version, settings])[:12],
        skippable=True,
    )


def _nearest(stage: Stage, stages: tuple[Stage, ...]) -> set[Stage]:
    """The stages before this one that no other of them already follows: the fewest edges that show the order."""
    before = _ancestors(stage) & set(stages)
    return before.difference(*map(_ancestors, before))


def _ancestors(stage: Stage) -> set[Stage]:
    return set(stage.after).union(*map(_ancestors, stage.after))
