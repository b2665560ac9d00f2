"""When a trial in flight is given up: it is behind its rivals, or out of time."""

import math
import time
from collections.abc import Sequence
from typing import Literal

from ids_pipeline.models.families import FAMILIES
from ids_pipeline.search.trial import Request
from ids_pipeline.search.validation import Abandoned

WARM_UP_EPOCHS = 3


class Referee:
    """Follows one trial through the validator's `prune` and the learner's `report`."""

    def __init__(self, request: Request) -> None:
        self.request, self.start = request, time.time()
        self.deadline = min(request.deadline, self.start + request.terms.seconds)
        self.curve: list[float] = []
        self.epoch_losses: list[float] = []
        self.late = False

    def after_fold(self, fold: int, value: float) -> bool:
        self.curve.append(value)
        now = time.time()
        self.late = now + (now - self.start) / len(self.curve) > self.deadline
        return self.late or behind(fold, value, [rival.curve for rival in self.request.rivals], "maximize")

    def after_step(self, step: int, loss: float) -> None:
        if time.time() > self.deadline and (self.curve or not self.request.terms.insist):
            self.late = True
            raise Abandoned
        if not self.curve and "epochs" in FAMILIES[self.request.recipe.family].defaults and math.isfinite(loss):
            self._after_epoch(loss)

    def _after_epoch(self, loss: float) -> None:
        epoch, least = len(self.epoch_losses), min([loss, *self.epoch_losses[-1:]])
        self.epoch_losses.append(least)
        rivals = [rival.epoch_losses for rival in self.request.rivals]
        if epoch >= WARM_UP_EPOCHS and behind(epoch, least, rivals, "minimize"):
            raise Abandoned


def behind(
    step: int, value: float, rivals: Sequence[Sequence[float]], direction: Literal["minimize", "maximize"]
) -> bool:
    """The verdict of Optuna's median pruner, in a study of the rivals alone: a shared one would depend on timing."""
    reached = [curve[step] for curve in rivals if step < len(curve)]
    if not reached:
        return False
    from ids_pipeline.search.study import optuna

    study = optuna.create_study(
        direction=direction, sampler=optuna.samplers.RandomSampler(), pruner=optuna.pruners.MedianPruner(1)
    )
    study.add_trials([optuna.create_trial(value=each, intermediate_values={step: each}) for each in reached])
    trial = study.ask()
    trial.report(value, step)
    return trial.should_prune()
