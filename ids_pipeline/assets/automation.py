"""Schedules and sensors. They start runs only for experiments whose files ask for that."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import dagster as dg

from ids_pipeline.assets.experiment import dagster_name
from ids_pipeline.assets.requests import Requests
from ids_pipeline.config.experiment import Experiment
from ids_pipeline.errors import InputError, PipelineError
from ids_pipeline.home import PORT_VARIABLE, Home
from ids_pipeline.operations.settings import ScheduleSettings
from ids_pipeline.resources.store import Store
from ids_pipeline.stages.graph import stages_of
from ids_pipeline.stages.inbox import refresh_blocklist
from ids_pipeline.stages.notifying import deliver
from ids_pipeline.stages.run import Run

TICK_SECONDS = 5
STARTING_SECONDS = 120
"""A run takes its experiment's lock well within this time."""

Reading = tuple[dict[str, Experiment], dict[str, str]]
"""The valid experiments, and what is wrong with each other file."""

_RUNNING: dict[str, Any] = {"default_status": dg.DefaultSensorStatus.RUNNING, "minimum_interval_seconds": TICK_SECONDS}


def schedules_of(home: Home, name: str, experiment: Experiment) -> list[dg.ScheduleDefinition]:
    """One, if its file has a `schedule`."""
    return [_schedule(home, name, experiment, experiment.schedule)] if experiment.schedule else []


def _schedule(home: Home, name: str, experiment: Experiment, when: ScheduleSettings) -> dg.ScheduleDefinition:
    def retrain(context: dg.ScheduleEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        request = Requests(_run(home, name, experiment), context.instance).scheduled()
        return request or dg.SkipReason("Nothing has changed since the last run, or that is still under way.")

    try:
        return dg.ScheduleDefinition(
            f"retrain_{dagster_name(name)}",
            cron_schedule=when.cron,
            execution_timezone=when.timezone,
            job_name=f"run_{dagster_name(name)}",
            execution_fn=retrain,
            default_status=dg.DefaultScheduleStatus.RUNNING,
        )
    except dg.DagsterInvalidDefinitionError:
        raise InputError(f"{name}: schedule: {when.cron!r} is not a cron expression such as `0 3 * * 1`.") from None


def changes_sensor(
    home: Home, loaded: Reading, read: Callable[[Home], Reading], jobs: Sequence[Any]
) -> dg.SensorDefinition:
    """Where it cannot have the files reloaded, it goes on with the experiments that are as they were."""

    @dg.sensor(jobs=jobs or None, **_RUNNING)
    def changes(context: dg.SensorEvaluationContext) -> dg.SkipReason | list[dg.RunRequest]:
        """Loads changed experiment files, retrains on changed data, and scores the inbox."""
        now, requests = read(home), []
        if now != loaded and (port := os.environ.get(PORT_VARIABLE)):
            return _reload(context, int(port))
        for name, experiment in (each for each in loaded[0].items() if each in now[0].items()):
            with _contained(context, name):
                requests.append(Requests(_run(home, name, experiment), context.instance).noticed())
        idle = "Nothing has changed." if now == loaded else "Experiment files have changed: reload the definitions."
        return list(filter(None, requests)) or dg.SkipReason(idle)

    return changes


def upkeep_sensor(home: Home, experiments: dict[str, Experiment]) -> dg.SensorDefinition:
    @dg.sensor(**_RUNNING)
    def upkeep(context: dg.SensorEvaluationContext) -> dg.SkipReason:
        """Sends waiting notifications, expires blocklists, and closes runs whose process is gone."""
        _close_dead_runs(home, context.instance)
        notes = []
        for name, experiment in experiments.items():
            with _contained(context, name):
                refresh_blocklist(run := _run(home, name, experiment))
                notes += [f"{name}: {note}" for note in deliver(run, TICK_SECONDS)]
        return dg.SkipReason(" ".join(notes) or "No notification waits.")

    return upkeep


def _run(home: Home, name: str, experiment: Experiment) -> Run:
    return Run(home, name, experiment, stages_of(experiment), unattended=True)


@contextmanager
def _contained(context: dg.SensorEvaluationContext, name: str) -> Iterator[None]:
    """One experiment's trouble does not stop the others."""
    try:
        yield
    except (PipelineError, OSError) as error:
        context.log.error(f"{name}: {error}")


def _reload(context: dg.SensorEvaluationContext, port: int) -> dg.SkipReason:
    from dagster_graphql import DagsterGraphQLClient

    client = DagsterGraphQLClient("127.0.0.1", port)
    outcome = client.reload_repository_location(context.code_location_origin.location_name)  # type: ignore[union-attr]
    return dg.SkipReason(outcome.message or "Loaded the changed experiment files.")


def _close_dead_runs(home: Home, instance: dg.DagsterInstance) -> None:
    """Dagster cannot tell that a local run was killed, and would keep every later run waiting for it."""
    begun = dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED])
    old = [r for r in instance.get_run_records(begun) if time.time() - (r.start_time or 0) > STARTING_SECONDS]
    for record in old:
        with suppress(PipelineError), Store(home.store).idle():
            if (run := instance.get_run_by_id(record.dagster_run.run_id)) and not run.is_finished:
                instance.report_run_failed(run, "Its process has gone.")
