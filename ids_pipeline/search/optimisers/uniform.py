"""Random search (Bergstra and Bengio, 2012): the baseline that the others must beat."""

import numpy as np

from ids_pipeline.search.optimisers.contract import Setting, Steps


def steps(points: np.ndarray, setting: Setting) -> Steps:
    while True:
        yield points
        points = setting.rng.random(points.shape)
