"""Harmony Search (Geem, Kim and Loganathan, 2001).

Departure: four harmonies are improvised at a time, not one, so that they can be scored side by side.
"""

import numpy as np

from ids_pipeline.search.optimisers.contract import Setting, Steps, fittest, reflected

IMPROVISED = 4
MEMORY_RATE = 0.9
PITCH_RATE = 0.3
BANDWIDTH = 0.1


def steps(memory: np.ndarray, setting: Setting) -> Steps:
    losses = yield memory
    while True:
        new = _improvise(memory, setting.rng)
        theirs = yield new
        memory, losses = fittest(np.vstack([memory, new]), np.concatenate([losses, theirs]), len(memory))


def _improvise(memory: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    shape = (IMPROVISED, memory.shape[1])
    recalled = np.take_along_axis(memory, rng.integers(len(memory), size=shape), axis=0)
    adjusted = recalled + (rng.random(shape) < PITCH_RATE) * rng.uniform(-BANDWIDTH, BANDWIDTH, shape)
    return np.where(rng.random(shape) < MEMORY_RATE, reflected(adjusted), rng.random(shape))
