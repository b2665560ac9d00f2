"""Particle swarm optimisation (Kennedy and Eberhart, 1995), with falling inertia (Shi and Eberhart, 1998).

Departures: both pulls are 1.5 in place of 2, which settles within a short budget, and particles bounce off the walls.
"""

import numpy as np

from ids_pipeline.search.optimisers.contract import Setting, Steps, reflected

FIRST_INERTIA, LAST_INERTIA = 0.9, 0.4
PULL = 1.5
TOP_SPEED = 0.25


class Swarm:
    def __init__(self, points: np.ndarray, losses: np.ndarray) -> None:
        self.points, self.velocity = points, np.zeros_like(points)
        self.best, self.best_losses = points.copy(), losses.copy()

    def fly(self, setting: Setting) -> None:
        inertia = FIRST_INERTIA + (LAST_INERTIA - FIRST_INERTIA) * setting.progress
        own, social = PULL * setting.rng.random((2, *self.points.shape))
        pull = own * (self.best - self.points) + social * (self.best[self.best_losses.argmin()] - self.points)
        velocity = (inertia * self.velocity + pull).clip(-TOP_SPEED, TOP_SPEED)
        moved = self.points + velocity
        self.points, self.velocity = reflected(moved), np.where((moved < 0) | (moved > 1), -velocity, velocity)

    def remember(self, losses: np.ndarray) -> None:
        better = losses < self.best_losses
        self.best[better], self.best_losses[better] = self.points[better], losses[better]


def steps(points: np.ndarray, setting: Setting) -> Steps:
    swarm = Swarm(points, (yield points))
    while True:
        swarm.fly(setting)
        swarm.remember((yield swarm.points))
