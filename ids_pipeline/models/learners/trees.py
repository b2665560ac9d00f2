"""One scikit-learn tree, or the mean of many.

scikit-learn's own forests draw one flow per distinct row, by weight, so heavy rows crowd rare classes out of most
trees. Here each tree sees a Poisson count of every row, which is the bootstrap of the flows that the rows stand for.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from joblib import cpu_count
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

from ids_pipeline.models.learners import stored
from ids_pipeline.models.learners.blocks import in_blocks
from ids_pipeline.models.learning import Task, Unsettled
from ids_pipeline.models.space import Params, whole

RANDOM_SPLITS = ("extra-tree", "extra-trees")
BOOTSTRAPPED = ("random-forest", "bagging")


@dataclass(frozen=True)
class Forest(Unsettled):
    trees: Sequence[DecisionTreeClassifier]
    threads: int = field(default_factory=cpu_count)

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """Threads share out the rows, never the trees: a sum in the order in which threads finish would not repeat."""
        return in_blocks(self._mean, X, self.threads)

    def save(self, folder: Path) -> None:
        stored.write_objects(list(self.trees), folder)

    def _mean(self, X: np.ndarray) -> np.ndarray:
        return np.asarray(sum(tree.predict_proba(X, check_input=False) for tree in self.trees)) / len(self.trees)


def load(folder: Path) -> Forest:
    return Forest(stored.read_objects(folder))


def fit(task: Task, params: Params) -> Forest:
    kind = ExtraTreeClassifier if task.family in RANDOM_SPLITS else DecisionTreeClassifier
    shape = {name: value for name, value in params.items() if name != "n_estimators"}

    def grow(number: int) -> DecisionTreeClassifier:
        random = np.random.default_rng([task.seed, number])
        weight = _bootstrap(task.train.weight, random) if task.family in BOOTSTRAPPED else task.train.weight
        tree = kind(**shape, random_state=int(random.integers(2**31)))
        return tree.fit(task.train.X, task.train.y, sample_weight=weight, check_input=False)

    with ThreadPoolExecutor(task.threads) as pool:
        return Forest(list(pool.map(grow, range(whole({"n_estimators": 1} | params, "n_estimators")))), task.threads)


def _bootstrap(weight: np.ndarray, random: np.random.Generator) -> np.ndarray:
    drawn = random.poisson(weight)
    return drawn if drawn.any() else weight
