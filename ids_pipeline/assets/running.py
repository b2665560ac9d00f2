"""Materialising an experiment from the command, in the Dagster instance that the UI shows."""

import dagster as dg
from filelock import FileLock

from ids_pipeline.assets.experiment import experiment_assets, experiment_job
from ids_pipeline.assets.session import Session
from ids_pipeline.config.files import experiment_files, load
from ids_pipeline.errors import InputError, suggestion
from ids_pipeline.home import Home
from ids_pipeline.stages.graph import stages_of
from ids_pipeline.starter import INSTANCE, SUITES, copy_missing

_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def run_experiment(session: Session, name: str, until: str | None = None) -> None:
    """Run every stage that is not on demand, or those up to `until`. Failures are left in `session.errors`."""
    experiment = load(session.home, name)
    stages = {stage.name: stage for stage in stages_of(experiment)}
    if until and until not in stages:
        raise InputError(f"{name} has no stage {until!r}. {suggestion(until, stages)}")
    chosen = list(stages.values())[: list(stages).index(until) + 1 if until else None]
    keys = [dg.AssetKey([name, stage.name]) for stage in chosen if not stage.on_demand or stage.name == until]
    copy_missing(
        session.home, SUITES, *([] if name in experiment_files(session.home) else [f"experiments/{name}.yaml"])
    )
    job = experiment_job(name, experiment)
    definitions = dg.Definitions([experiment_assets(name, experiment)], jobs=[job], resources={"session": session})
    known = len(session.errors)
    try:
        with instance(session.home) as dagster:
            definitions.resolve_job_def(job.name).execute_in_process(_QUIET, dagster, asset_selection=keys)
    except dg.DagsterExecutionInterruptedError:
        raise KeyboardInterrupt from None
    except Exception as error:
        session.errors += [error] if len(session.errors) == known else []


def instance(home: Home) -> dg.DagsterInstance:
    """Two first runs at once must not both create its databases."""
    copy_missing(home, INSTANCE)
    with FileLock(home.dagster / ".lock"):
        return dg.DagsterInstance.from_config(str(home.dagster))
