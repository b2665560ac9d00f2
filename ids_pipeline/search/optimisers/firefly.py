"""The Firefly algorithm (Yang, 2009).

Departures: a firefly makes all of its moves before it is evaluated again, dimmest attractor first; squared distance
is averaged over the dimensions, so that light carries as far among 80 features as among 2; and the random step
narrows as the budget is spent.
"""

import numpy as np

from ids_pipeline.search.optimisers.contract import Setting, Steps, reflected

ATTRACTION = 0.3
ABSORPTION = 1.0
FIRST_STEP, LAST_STEP = 0.6, 0.05


def steps(points: np.ndarray, setting: Setting) -> Steps:
    while True:
        losses = yield points
        step = FIRST_STEP * (LAST_STEP / FIRST_STEP) ** setting.progress
        points = reflected(_attracted(points, losses) + step * setting.rng.uniform(-0.5, 0.5, points.shape))


def _attracted(points: np.ndarray, losses: np.ndarray) -> np.ndarray:
    moved = points.copy()
    for other in np.argsort(-losses, kind="stable"):
        gap = points[other] - moved
        pull = ATTRACTION * np.exp(-ABSORPTION * (gap**2).mean(axis=1)) * (losses[other] < losses)
        moved += pull[:, None] * gap
    return moved
