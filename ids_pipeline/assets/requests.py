"""Whether an experiment has something new to train on or to score. Dagster's own run records are the memory."""

import time
from dataclasses import dataclass

import dagster as dg

from ids_pipeline.assets.experiment import UNATTENDED_TAG, dagster_name
from ids_pipeline.resources.arrivals import Arrivals, arrivals
from ids_pipeline.resources.digests import digest_of
from ids_pipeline.resources.ledger import Ledger
from ids_pipeline.resources.registry import Registry
from ids_pipeline.stages.inbox import inbox, inbox_files, incidents
from ids_pipeline.stages.run import Run
from ids_pipeline.stages.stage import Stage

TASK_TAG = "ids-pipeline/task"
STATE_TAG = "ids-pipeline/state"
RETRY_SECONDS = 600
"""A run that crashed or was stopped is repeated after this long. One that refused its input waits for other input."""


@dataclass(frozen=True)
class Requests:
    run: Run
    instance: dg.DagsterInstance

    def scheduled(self) -> dg.RunRequest | None:
        """Files that are still changing do not cost the schedule its turn: the run leaves them out."""
        data = self._data()
        if not data.settled and not self.run.experiment.data.simulate:
            return None
        experiment, home = self.run.experiment, self.run.home
        patterns = [*experiment.data.test, *filter(None, [experiment.data.rules]), home.expectations, home.layouts]
        others = arrivals(map(str, patterns), home.root, self.run.layouts, 0)
        state = [experiment, list(data.settled.values()), list(others.settled.values())]
        return self._unless_done("train", state, [stage for stage in self.run.stages if not stage.on_demand])

    def noticed(self) -> dg.RunRequest | None:
        """Training that is due without a schedule. A run that trains also scores the inbox."""
        due = self.run.experiment.watch or self._drifted() or self._interrupted()
        return (self.scheduled() if due and not self._data().changing else None) or self._scoring()

    def _scoring(self) -> dg.RunRequest | None:
        if not self.run.experiment.inbox or not Registry(self.run.home, self.run.name).history().line:
            return None
        stamps = list(inbox_files(self.run).settled.values())
        return self._unless_done("score", stamps, [inbox, incidents]) if stamps else None

    def _data(self) -> Arrivals:
        experiment = self.run.experiment
        return arrivals(experiment.data.files, self.run.home.root, self.run.layouts, experiment.settle_seconds)

    def _drifted(self) -> bool:
        if not self.run.experiment.drift.retrain:
            return False
        last = self._last("train")
        return Ledger(self.run.home.operations(self.run.name)).drifted_since(
            last.create_timestamp.timestamp() if last else 0
        )

    def _interrupted(self) -> bool:
        last = self.run.experiment.schedule and self._last("train")
        return bool(last and not self._concluded(last))

    def _unless_done(self, task: str, state: object, stages: list[Stage]) -> dg.RunRequest | None:
        if last := self._last(task):
            resting = time.time() - last.update_timestamp.timestamp() < RETRY_SECONDS
            same = last.dagster_run.tags.get(STATE_TAG) == digest_of(state)
            if not last.dagster_run.is_finished or (same and (resting or self._concluded(last))):
                return None
        return dg.RunRequest(
            job_name=f"run_{dagster_name(self.run.name)}",
            asset_selection=[dg.AssetKey([self.run.name, stage.name]) for stage in stages],
            tags={UNATTENDED_TAG: "true", TASK_TAG: f"{task}.{self.run.name}", STATE_TAG: digest_of(state)},
        )

    def _last(self, task: str) -> dg.RunRecord | None:
        found = self.instance.get_run_records(dg.RunsFilter(tags={TASK_TAG: f"{task}.{self.run.name}"}), limit=1)
        return found[0] if found else None

    def _concluded(self, record: dg.RunRecord) -> bool:
        """It succeeded, or said what is wrong with its input."""
        if record.dagster_run.is_success:
            return True
        failures = self.instance.all_logs(record.dagster_run.run_id, dg.DagsterEventType.STEP_FAILURE)
        return any(entry.get_dagster_event().step_failure_data.user_failure_data for entry in failures)
