import numpy as np
import pytest
from niapy.algorithms import basic
from niapy.problems import Problem
from niapy.task import Task

from ids_pipeline.search.allowance import Allowance
from ids_pipeline.search.methods import OPTIMISERS
from ids_pipeline.search.optimisers.contract import Optimiser, minimise

DIMENSIONS, POPULATION, EVALUATIONS, SEEDS = 8, 20, 600, range(5)
OPTIMUM = np.linspace(0.2, 0.85, DIMENSIONS)
"""Off the centre and the corners, which some algorithms drift to unaided."""
NIAPY = {
    "pso": basic.ParticleSwarmAlgorithm,
    "gwo": basic.GreyWolfOptimizer,
    "ga": basic.GeneticAlgorithm,
    "bat": basic.BatAlgorithm,
    "firefly": basic.FireflyAlgorithm,
    "harmony": basic.HarmonySearch,
}


def sphere(points):
    return ((points - OPTIMUM) ** 2).sum(axis=-1)


def rastrigin(points):
    z = (points - OPTIMUM) * 10.24
    return (z**2 + 10 - 10 * np.cos(2 * np.pi * z)).sum(axis=-1)


def rosenbrock(points):
    z = (points - OPTIMUM) * 4 + 1
    return (100 * (z[..., 1:] - z[..., :-1] ** 2) ** 2 + (1 - z[..., :-1]) ** 2).sum(axis=-1)


def visited(name, function=sphere, seed=0, evaluations=EVALUATIONS, dimensions=DIMENSIONS):
    allowance, batches = Allowance(trials=evaluations), []

    def losses(points):
        batches.append(points[: allowance.trials_left])
        allowance.charge(trials=len(batches[-1]))
        return function(batches[-1])

    minimise(Optimiser(name, dimensions, POPULATION, seed), losses, allowance, lambda: allowance.spent)
    return np.vstack(batches)


def typical_least(name, function):
    return np.median([function(visited(name, function, seed)).min() for seed in SEEDS])


@pytest.mark.parametrize("name", OPTIMISERS)
class TestContract:
    @pytest.mark.parametrize("dimensions", [1, DIMENSIONS])
    def test_stays_in_bounds_when_the_best_lies_outside(self, name, dimensions):
        points = visited(name, lambda points: -points.sum(axis=1), dimensions=dimensions)
        assert points.min() >= 0 and points.max() <= 1

    @pytest.mark.parametrize("evaluations", [7, 20, 133])
    def test_spends_its_budget_exactly(self, name, evaluations):
        assert len(visited(name, evaluations=evaluations)) == evaluations

    def test_repeats_from_a_seed(self, name):
        assert np.array_equal(visited(name, seed=1), visited(name, seed=1))
        assert not np.array_equal(visited(name, seed=1), visited(name, seed=2))

    @pytest.mark.parametrize("failing_from", [0, 0.5])
    def test_goes_on_after_failures(self, name, failing_from):
        points = visited(name, lambda points: np.where(points[:, 0] >= failing_from, np.inf, sphere(points)))
        assert len(points) == EVALUATIONS and np.isfinite(points).all()


def test_no_optimiser_is_another():
    assert len({visited(name, evaluations=60).tobytes() for name in OPTIMISERS}) == len(OPTIMISERS)


@pytest.mark.parametrize("function", [sphere, rastrigin, rosenbrock])
@pytest.mark.parametrize("name", [name for name in OPTIMISERS if name != "random"])
def test_beats_random_search(name, function):
    assert typical_least(name, function) < 0.75 * typical_least("random", function)


@pytest.mark.parametrize("function", [sphere, rastrigin])
@pytest.mark.parametrize("name", NIAPY)
def test_does_about_as_well_as_niapy_or_better(name, function):
    class Cube(Problem):
        def _evaluate(self, x):
            return function(x)

    runs = [NIAPY[name](population_size=POPULATION, seed=seed) for seed in SEEDS]
    theirs = [run.run(Task(Cube(DIMENSIONS, 0, 1), max_evals=EVALUATIONS))[1] for run in runs]
    assert typical_least(name, function) < 1.5 * np.median(theirs)


def test_chio_proposes_something_new_in_a_small_discrete_space():
    def meaning(point):
        return tuple((point * (2, 5)).astype(int))

    optimiser = Optimiser("chio", 2, 8, 0, meaning)
    parents = optimiser.ask(0)
    optimiser.tell([0] * 8)
    for _ in range(10):
        assert all(meaning(a) != meaning(b) for a, b in zip(optimiser.ask(0), parents, strict=True))
        optimiser.tell([1] * 8)
