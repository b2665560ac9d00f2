"""The GA+PSO hybrid (Khan, 2024): a particle swarm with falling inertia, and selection, crossover and mutation.

The paper does not say how the two interleave. Here, in each generation, the better half flies on, and the worse half
is replaced by children of the particles' best points, which start at rest.
"""

import numpy as np

from ids_pipeline.search.optimisers.contract import Setting, Steps
from ids_pipeline.search.optimisers.ga import breed
from ids_pipeline.search.optimisers.pso import Swarm


def steps(points: np.ndarray, setting: Setting) -> Steps:
    losses = yield points
    swarm = Swarm(points, losses)
    while True:
        swarm.fly(setting)
        worse = np.argsort(losses, kind="stable")[len(points) // 2 :]
        swarm.points[worse] = breed(swarm.best, swarm.best_losses, len(worse), setting.rng)
        swarm.velocity[worse] = 0
        losses = yield swarm.points
        swarm.remember(losses)
