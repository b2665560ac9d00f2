"""The Grey Wolf Optimizer (Mirjalili, Mirjalili and Lewis, 2014).

Departure: positions are measured from the cube's centre. The algorithm's steps scale with the distance from the
origin, which draws the pack there; in a corner, that would favour empty subsets and the least of every parameter.
"""

import numpy as np

from ids_pipeline.search.optimisers.contract import Setting, Steps, fittest

LEADERS = 3
CENTRE = 0.5


def steps(points: np.ndarray, setting: Setting) -> Steps:
    leaders, least = fittest(points, (yield points), LEADERS)
    while True:
        points = CENTRE + _encircle(points - CENTRE, leaders[:, None] - CENTRE, setting).clip(-CENTRE, CENTRE)
        losses = yield points
        leaders, least = fittest(np.vstack([leaders, points]), np.concatenate([least, losses]), LEADERS)


def _encircle(wolves: np.ndarray, leaders: np.ndarray, setting: Setting) -> np.ndarray:
    reach = 2 * (1 - setting.progress)
    a, c = setting.rng.random((2, LEADERS, *wolves.shape))
    return (leaders - reach * (2 * a - 1) * np.abs(2 * c * leaders - wolves)).mean(axis=0)
