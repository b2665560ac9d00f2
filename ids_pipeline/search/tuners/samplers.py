"""The tuners that Optuna's samplers propose for."""

import math

import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution, IntDistribution
from optuna.samplers import BaseSampler, CmaEsSampler, GPSampler, TPESampler

from ids_pipeline.models.families import FAMILIES
from ids_pipeline.models.space import Dimension, Params
from ids_pipeline.search.study import distribution
from ids_pipeline.search.trial import Trial
from ids_pipeline.search.tuners.problem import BATCH, Problem, by_optimiser

RANDOM_TRIALS = 5
"""Results that a sampler waits for before it models them."""
PATIENCE = 12
"""`harmony-gp` ends after this many of the Gaussian process's trials bring no improvement."""


def tpe(problem: Problem) -> None:
    Sampling(problem, TPESampler(seed=problem.start.seed, n_startup_trials=RANDOM_TRIALS)).run()


def cma_es(problem: Problem) -> None:
    sampler = CmaEsSampler(seed=problem.start.seed, popsize=problem.settings.population)
    Sampling(problem, sampler, ordered=True).run()


def gp(problem: Problem) -> None:
    Sampling(problem, GPSampler(seed=problem.start.seed, n_startup_trials=RANDOM_TRIALS)).run()


def harmony_gp(problem: Problem) -> None:
    """Harmony Search explores with half of the budget, and its trials start the Gaussian process."""
    with problem.driver.allowance.portion(seconds=0.5, trials=0.5):
        by_optimiser(problem, "harmony")
    Sampling(problem, GPSampler(seed=problem.start.seed, n_startup_trials=2)).run(PATIENCE)


class Sampling:
    """A sampler's own study, in memory. It learns of the trials so far, and of a pruned trial's estimated loss.

    A choice is known to it by its place in the list: places are ordered if the choices are numbers, or if asked.
    """

    def __init__(self, problem: Problem, sampler: BaseSampler, *, ordered: bool = False) -> None:
        self.problem, self.dimensions = problem, problem.space.dimensions
        self.study = optuna.create_study(sampler=sampler)
        self.distributions = {name: _distribution(each, ordered) for name, each in self.dimensions.items()}
        for trial in problem.trials:
            self._learn(trial)

    def run(self, patience: float = math.inf) -> None:
        driver, idle = self.problem.driver, 0
        best = min(trial.loss for trial in self.problem.trials)
        while not driver.allowance.spent and idle < patience:
            for trial in self._batch():
                best, idle = min(best, trial.loss), 0 if trial.loss < best else idle + 1
            if driver.done:
                break

    def _batch(self) -> list[Trial]:
        asked = [
            self.study.ask(self.distributions)
            for _ in range(int(min(BATCH, self.problem.driver.allowance.trials_left)))
        ]
        trials = self.problem.evaluate([self._decoded(each.params) for each in asked])
        for each, trial in zip(asked, trials, strict=False):
            if math.isfinite(trial.loss):
                self.study.tell(each, trial.loss)
            else:
                self.study.tell(each, state=optuna.trial.TrialState.PRUNED)
        return trials

    def _learn(self, trial: Trial) -> None:
        params = self.problem.space.within(FAMILIES[trial.recipe.family].defaults | trial.recipe.params)
        if len(params) == len(self.dimensions) and math.isfinite(trial.loss):
            known = optuna.create_trial(
                params=self._encoded(params), distributions=self.distributions, value=trial.loss
            )
            self.study.add_trial(known)

    def _encoded(self, params: Params) -> Params:
        return {k: each.choices.index(params[k]) if each.choices else params[k] for k, each in self.dimensions.items()}

    def _decoded(self, sampled: dict) -> Params:
        return {k: each.choices[sampled[k]] if each.choices else sampled[k] for k, each in self.dimensions.items()}


def _distribution(dimension: Dimension, ordered: bool) -> BaseDistribution:
    if not dimension.choices:
        return distribution(dimension)
    if ordered or all(isinstance(choice, int | float) for choice in dimension.choices):
        return IntDistribution(0, len(dimension.choices) - 1)
    return CategoricalDistribution(range(len(dimension.choices)))
