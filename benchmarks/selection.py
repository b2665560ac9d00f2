"""Time wrapper selection against NiaPy with scikit-learn's cross-validation.

Both sides run the same algorithm, with the same population, number of proposals, decision tree and size penalty.
The baseline scores each subset on five folds, spread over all cores. The same tree then judges both subsets.
"""

from functools import partial

import numpy as np
from joblib import parallel_config
from niapy.algorithms import basic
from niapy.problems import Problem
from niapy.task import Task
from search_contest import arguments, compare
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.tree import DecisionTreeClassifier

from ids_pipeline.search.selection import Selection, kept
from ids_pipeline.search.settings import FeatureSettings

ALGORITHMS = {
    "pso": basic.ParticleSwarmAlgorithm,
    "gwo": basic.GreyWolfOptimizer,
    "ga": basic.GeneticAlgorithm,
    "bat": basic.BatAlgorithm,
    "firefly": basic.FireflyAlgorithm,
}


class Subsets(Problem):
    def __init__(self, contest, penalty):
        self.X, self.y = contest.arrays(contest.train)
        self.contest, self.penalty = contest, penalty
        super().__init__(self.X.shape[1], lower=0, upper=1)

    def _evaluate(self, x):
        if not (chosen := x > 0.5).any():
            return 1 + self.penalty
        folds = StratifiedKFold(5, shuffle=True, random_state=self.contest.seed)
        scores = cross_val_score(tree(self.contest), self.X[:, chosen], self.y, cv=folds, scoring="f1_macro")
        return 1 - scores.mean() + self.penalty * chosen.mean()


def tree(contest):
    return DecisionTreeClassifier(random_state=contest.seed)


def ours(settings, contest):
    chosen = kept(Selection(contest.context("none")).choose(settings))
    return lambda: contest.judge(tree(contest), np.isin(contest.coding.names, chosen))


def niapy(settings, contest):
    algorithm = ALGORITHMS[settings.method](population_size=settings.population, seed=contest.seed)
    with parallel_config(n_jobs=contest.threads):
        best, _ = algorithm.run(Task(Subsets(contest, settings.penalty), max_evals=settings.proposals))
    return lambda: contest.judge(tree(contest), best > 0.5)


if __name__ == "__main__":
    parser = arguments(__doc__, rows=30_000)
    parser.add_argument("--algorithm", choices=ALGORITHMS, default="pso")
    parser.add_argument("--proposals", type=int, default=160)
    options = parser.parse_args()
    settings = FeatureSettings(method=options.algorithm, proposals=options.proposals)
    title = f"`{settings.method}` against NiaPy, {settings.proposals} proposals"
    compare(options, {title: (partial(ours, settings), partial(niapy, settings))})
