"""A genetic algorithm (Holland, 1975): tournaments of two, uniform crossover and mutation.

Departures: genes are real numbers, a mutation is a Gaussian step, and the best of parents and children survive.
"""

import numpy as np

from ids_pipeline.search.optimisers.contract import Setting, Steps, fittest, reflected

CROSSOVER = 0.9
MUTATION_STEP = 0.3


def steps(points: np.ndarray, setting: Setting) -> Steps:
    losses = yield points
    while True:
        children = breed(points, losses, len(points), setting.rng)
        theirs = yield children
        points, losses = fittest(np.vstack([children, points]), np.concatenate([theirs, losses]), len(points))


def breed(parents: np.ndarray, losses: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """One gene of each child mutates, on average."""
    one, other = rng.integers(len(parents), size=(2, 2, count))
    mother, father = parents[np.where(losses[one] <= losses[other], one, other)]
    crossed = (rng.random((count, 1)) < CROSSOVER) & (rng.random(mother.shape) < 0.5)
    mutated = rng.random(mother.shape) < 1 / mother.shape[1]
    return reflected(np.where(crossed, father, mother) + mutated * rng.normal(0, MUTATION_STEP, mother.shape))
