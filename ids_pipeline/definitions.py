"""The Dagster code location: assets and a job for each experiment of the home."""

import dagster as dg

from ids_pipeline.assets.automation import Reading, changes_sensor, schedules_of, upkeep_sensor
from ids_pipeline.assets.experiment import dagster_name, experiment_assets, experiment_job
from ids_pipeline.assets.session import Session
from ids_pipeline.config.experiment import Experiment
from ids_pipeline.config.files import experiment_files, load
from ids_pipeline.errors import InputError
from ids_pipeline.home import Home


def read_all(home: Home) -> Reading:
    """The valid experiments, and what is wrong with each other file: one bad file must not hide the rest."""
    experiments: dict[str, Experiment] = {}
    problems = {}
    for name in sorted(experiment_files(home)):
        try:
            if dagster_name(name) in map(dagster_name, experiments):
                raise InputError(f"Another experiment's name differs from {name!r} only in '-' and '_'. Rename one.")
            schedules_of(home, name, experiment := load(home, name))
            experiments[name] = experiment
        except (InputError, OSError) as error:
            problems[name] = str(error)
    return experiments, problems


def definitions_for(home: Home) -> dg.Definitions:
    experiments, problems = read_all(home)
    invalid = [
        dg.AssetSpec(["invalid experiment files", name], description=f"    {problem}", group_name="invalid_files")
        for name, problem in problems.items()
    ]
    jobs = [experiment_job(*each) for each in experiments.items()]
    return dg.Definitions(
        assets=[*(experiment_assets(*each) for each in experiments.items()), *invalid],
        jobs=jobs,
        schedules=[schedule for each in experiments.items() for schedule in schedules_of(home, *each)],
        sensors=[changes_sensor(home, (experiments, problems), read_all, jobs), upkeep_sensor(home, experiments)],
        resources={"session": dg.ResourceDefinition(lambda _: Session(home))},
        executor=dg.in_process_executor,
    )


@dg.definitions
def defs() -> dg.Definitions:
    return definitions_for(Home.find())
