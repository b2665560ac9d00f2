"""k nearest neighbours. scikit-learn finds them; each votes with its row's weight, which its classifier cannot do."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from joblib import cpu_count
from sklearn.neighbors import NearestNeighbors
from threadpoolctl import threadpool_limits

from ids_pipeline.errors import InputError, suggestion
from ids_pipeline.flows.matrix import Rows
from ids_pipeline.models.learners import stored
from ids_pipeline.models.learning import Task, Unsettled
from ids_pipeline.models.space import Params, whole

POWERS = {"uniform": 0, "distance": 1}
"""A vote is divided by the neighbour's distance to this power."""


@dataclass(frozen=True)
class Neighbours(Unsettled):
    rows: Rows
    count: int
    power: int
    threads: int = field(default_factory=cpu_count)

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        with threadpool_limits(self.threads):
            distances, nearest = (
                NearestNeighbors(n_neighbors=self.count, algorithm="brute").fit(self.rows.X).kneighbors(X)
            )
        votes = np.zeros((len(X), self.rows.y.max() + 1))
        cells = np.arange(len(X))[:, None], self.rows.y[nearest]
        np.add.at(votes, cells, self.rows.weight[nearest] / (distances + 1e-3) ** self.power)
        return votes / votes.sum(axis=1, keepdims=True)

    def save(self, folder: Path) -> None:
        stored.write_arrays(vars(self.rows) | {"count": self.count, "power": self.power}, folder / "neighbours.npz")


def load(folder: Path) -> Neighbours:
    arrays = stored.read_arrays(folder / "neighbours.npz")
    count, power = int(arrays.pop("count")), int(arrays.pop("power"))
    return Neighbours(Rows(**arrays), count, power)


def fit(task: Task, params: Params) -> Neighbours:
    weights = str(params["weights"])
    if weights not in POWERS:
        raise InputError(f"The model knn has no weights {weights!r}. {suggestion(weights, POWERS)}")
    return Neighbours(task.train, min(whole(params, "n_neighbors"), len(task.train)), POWERS[weights], task.threads)
