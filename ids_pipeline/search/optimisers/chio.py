"""The Coronavirus Herd Immunity Optimizer (Al-Betar, Alyasseri, Awadallah and Abu Doush, 2021).

Departures: the reproduction rate and the age limit suit hundreds of evaluations, not millions; every proposal differs
from its parent, by a redrawn gene if need be; a status that nobody has is stood in for by the whole herd; and all
cases move at once.
"""

import numpy as np

from ids_pipeline.search.optimisers.contract import Setting, Steps, reflected

SUSCEPTIBLE, INFECTED, IMMUNE = range(3)
REPRODUCTION_RATE = 0.15
MOST_AGE = 20
REDRAWS = 20


def steps(cases: np.ndarray, setting: Setting) -> Steps:
    losses, rng = (yield cases), setting.rng
    status, age = np.full(len(cases), SUSCEPTIBLE), np.zeros(len(cases))
    status[rng.integers(len(cases))] = INFECTED
    while True:
        tried, exposed = _spread(cases, losses, status, rng)
        dead = (status == INFECTED) & (age >= MOST_AGE)
        tried[dead] = rng.random(tried[dead].shape)
        theirs = yield _made_to_differ(tried, cases, setting)
        replaced = (theirs < losses) | dead
        cases[replaced], losses[replaced], age = tried[replaced], theirs[replaced], np.where(replaced, 0, age + 1)
        status = np.where(dead, SUSCEPTIBLE, _status(status, exposed, theirs, losses))


def _spread(
    cases: np.ndarray, losses: np.ndarray, status: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """New cases, and which of them met an infected one. At least one gene of each takes part."""
    groups = [np.flatnonzero((status == kind) | (kind not in status)) for kind in (SUSCEPTIBLE, INFECTED, IMMUNE)]
    groups[IMMUNE] = groups[IMMUNE][[losses[groups[IMMUNE]].argmin()]]
    kind, lots = rng.integers(3, size=cases.shape), rng.random(cases.shape)
    met = np.take_along_axis(cases, np.choose(kind, [rng.choice(group, cases.shape) for group in groups]), axis=0)
    moves = (lots < REPRODUCTION_RATE) | (lots == lots.min(axis=1, keepdims=True))
    moved = reflected(cases + rng.uniform(-1, 1, cases.shape) * (cases - met))
    return np.where(moves, moved, cases), (moves & (kind == INFECTED)).any(axis=1)


def _made_to_differ(tried: np.ndarray, parents: np.ndarray, setting: Setting) -> np.ndarray:
    for case, parent in zip(tried, parents, strict=True):
        for _ in range(REDRAWS):
            if setting.meaning(case) != setting.meaning(parent):
                break
            case[setting.rng.integers(len(case))] = setting.rng.random()
    return tried


def _status(status: np.ndarray, exposed: np.ndarray, theirs: np.ndarray, losses: np.ndarray) -> np.ndarray:
    finite = losses[np.isfinite(losses)]
    mean = finite.mean() if len(finite) else np.inf
    caught = (status == SUSCEPTIBLE) & exposed & (theirs < mean)
    recovered = (status == INFECTED) & (theirs > mean)
    return np.select([caught, recovered], [INFECTED, IMMUNE], status)
