"""From class probabilities to one class."""

import numpy as np

from ids_pipeline.flows.schema import Frozen


class Decision(Frozen):
    benign: tuple[bool, ...]
    """For each class."""
    factors: tuple[float, ...]
    """Each class's probability is multiplied by its factor before the greatest is taken."""
    threshold: float | None = None
    """With a false-alarm budget: a flow gets an attack class exactly when its attack probability is above this."""

    def attack_probability(self, probabilities: np.ndarray) -> np.ndarray:
        return probabilities[:, ~np.array(self.benign)].sum(axis=1).clip(0, 1)

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        scores = probabilities * np.array(self.factors, np.float32)
        if self.threshold is not None:
            attack = self.attack_probability(probabilities) > self.threshold
            scores[attack[:, None] == np.array(self.benign)] = -1
        return scores.argmax(axis=1)
