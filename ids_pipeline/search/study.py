"""The trial history as an Optuna study, which optuna-dashboard opens."""

from pathlib import Path

import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution, IntDistribution
from optuna.storages.journal import JournalFileBackend, JournalFileOpenLock, JournalStorage
from optuna.trial import TrialState

from ids_pipeline.models.families import FAMILIES
from ids_pipeline.models.space import Dimension
from ids_pipeline.search.space import Space, ends, whole_numbered
from ids_pipeline.search.trial import Trial
from ids_pipeline.search.validation import Fidelity

optuna.logging.set_verbosity(optuna.logging.ERROR)


class StudyFile:
    """One study for each family. It starts empty, because a resumed search replays its trials."""

    def __init__(self, path: Path, spaces: dict[str, Space], fidelity: Fidelity) -> None:
        for stale in path.parent.glob(f"{path.name}*"):
            stale.unlink()
        storage = JournalStorage(JournalFileBackend(str(path), JournalFileOpenLock(str(path))))
        self.spaces, self.fidelity = spaces, fidelity
        self.studies = {
            name: optuna.create_study(storage=storage, study_name=name, direction="maximize") for name in spaces
        }

    def add(self, trial: Trial) -> None:
        family, state = trial.recipe.family, self._state(trial)
        params = self.spaces[family].within(FAMILIES[family].defaults | trial.recipe.params)
        self.studies[family].add_trial(
            optuna.create_trial(
                state=state,
                value=trial.outcome.value if state == TrialState.COMPLETE else None,
                params=params,
                distributions={name: distribution(self.spaces[family].dimensions[name]) for name in params},
                intermediate_values=dict(enumerate(trial.outcome.curve)),
                user_attrs=trial.row(),
            )
        )

    def _state(self, trial: Trial) -> TrialState:
        """A value from an early round of halving is no rival for the final ones, so it shows as pruned."""
        if trial.outcome.state == "failed":
            return TrialState.FAIL
        final = trial.complete and trial.request.terms.fidelity == self.fidelity
        return TrialState.COMPLETE if final else TrialState.PRUNED


def distribution(dimension: Dimension) -> BaseDistribution:
    if dimension.choices:
        return CategoricalDistribution(dimension.choices)
    low, high = ends(dimension)
    if whole_numbered(dimension):
        return IntDistribution(int(low), int(high), log=dimension.log)
    return FloatDistribution(low, high, log=dimension.log)
