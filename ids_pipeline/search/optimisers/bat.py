"""The Bat algorithm (Yang, 2010).

Departures: bats accelerate towards the best point, where the paper's sign sends them away; their speed is limited;
the walk around the best point narrows as the budget is spent; and all bats move at once.
"""

import numpy as np

from ids_pipeline.search.optimisers.contract import Setting, Steps, fittest, reflected

TOP_FREQUENCY = 2
TOP_SPEED = 0.25
QUIETENING = 0.9
LAST_PULSE_RATE, PULSE_GROWTH = 0.5, 0.9
WALK = 0.3


def steps(points: np.ndarray, setting: Setting) -> Steps:
    losses, rng, bats = (yield points), setting.rng, len(points)
    velocity, moves = np.zeros_like(points), np.zeros(bats)
    best, least = fittest(points, losses, 1)
    while True:
        loudness, pulse_rate = QUIETENING**moves, LAST_PULSE_RATE * (1 - np.exp(-PULSE_GROWTH * moves))
        velocity = (velocity + (best - points) * rng.uniform(0, TOP_FREQUENCY, (bats, 1))).clip(-TOP_SPEED, TOP_SPEED)
        walk = WALK * (1 - setting.progress) * loudness.mean() * rng.uniform(-1, 1, points.shape)
        tried = reflected(np.where((rng.random(bats) > pulse_rate)[:, None], best + walk, points + velocity))
        theirs = yield tried
        accepted = (theirs < losses) & (rng.random(bats) < loudness)
        points[accepted], losses[accepted], moves = tried[accepted], theirs[accepted], moves + accepted
        best, least = fittest(np.vstack([tried, best]), np.concatenate([theirs, least]), 1)
