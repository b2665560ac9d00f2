"""Early stopping."""

from dataclasses import dataclass


@dataclass
class Stopping:
    patience: int
    best: int = 0
    """The step with the least loss so far."""
    least: float = float("inf")

    def improves(self, step: int, loss: float) -> bool:
        if improved := loss < self.least:
            self.best, self.least = step, loss
        return improved

    def exhausted(self, step: int) -> bool:
        return step - self.best >= self.patience
