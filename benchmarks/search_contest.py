"""What the selection, tuning and screening benchmarks share: real flows, the clock and the table.

Both sides get the same sample of training rows and are judged on the same test rows. The clock covers the search
alone, with ids-pipeline's building and balancing of its folds; it stops before the winner is fitted and tested.

Figures are means over the seeds. The macro-F1 in brackets counts each distinct test flow once: ToN-IoT repeats single
flows over a thousand times, and one verdict on such a flow moves the plain figure by 0.03.
"""

import argparse
import tempfile
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from time import perf_counter

import numpy as np
import polars as pl
from joblib import cpu_count
from sklearn.metrics import f1_score

from ids_pipeline.config.experiment import Experiment
from ids_pipeline.flows import balancing
from ids_pipeline.flows.matrix import Coding
from ids_pipeline.flows.partition_settings import BalanceSettings
from ids_pipeline.flows.schema import LABEL, ROW_HASH, Schema
from ids_pipeline.home import Home
from ids_pipeline.models.model import fit_final
from ids_pipeline.resources.gate import GateRunner
from ids_pipeline.search.context import Context
from ids_pipeline.stages.data import gated
from ids_pipeline.stages.partition import side
from ids_pipeline.stages.run import Run

DATA_SETS = {
    "NSL-KDD, binary": ("nsl-kdd/KDDTrain+.txt.gz", "binary"),
    "ToN-IoT, 10 classes": ("ton-iot/train_test_network.parquet", "category"),
}


@dataclass
class Contest:
    train: pl.DataFrame
    test: pl.DataFrame
    schema: Schema
    seed: int
    threads: int
    home: Path

    @cached_property
    def coding(self):
        return Coding.fit(self.train.lazy(), self.schema.features)

    def arrays(self, flows):
        """For the baselines: numbers, with -1 for a missing one, and class codes."""
        classes = flows[LABEL].cast(pl.Enum(self.schema.classes)).to_physical().cast(pl.Int32)
        return np.nan_to_num(self.coding.encode(flows), nan=-1), classes.to_numpy()

    def context(self, balance):
        real = balancing.real_folds(self.train.lazy(), self.schema, self.seed)
        folds = balancing.balanced(real, BalanceSettings(method=balance), self.seed)
        return Context(folds, Path(tempfile.mkdtemp(dir=self.home)), seed=self.seed, threads=self.threads)

    def judge(self, estimator, columns=slice(None)):
        """Fit a scikit-learn estimator on the training rows, and test it."""
        (X, y), (X_test, _) = self.arrays(self.train), self.arrays(self.test)
        return self.macro_f1(estimator.fit(X[:, columns], y).predict(X_test[:, columns]))

    def judge_recipe(self, recipe, folds):
        model = fit_final(recipe, folds, self.threads)
        predicted = model.predict_proba(model.header.coding.encode(self.test)).argmax(axis=1)
        return self.macro_f1(np.array([self.schema.classes.index(name) for name in folds.header.classes])[predicted])

    def macro_f1(self, predicted):
        """Over all test rows, and over the distinct ones."""
        truth, distinct = self.arrays(self.test)[1], self.test[ROW_HASH].is_first_distinct().to_numpy()
        return [f1_score(truth[rows], predicted[rows], average="macro") for rows in (slice(None), distinct)]


def arguments(description, rows):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=Path(__file__).resolve().parents[2] / "shared" / "data")
    parser.add_argument("--rows", type=int, default=rows, help="training rows of each data set")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=cpu_count())
    return parser


def compare(options, pairs):
    """`pairs` maps a title to ours and the baseline: each takes a contest, searches, and returns how to judge it."""
    print("| Comparison | Data | Ours (s) | Baseline (s) | Times faster | Our macro-F1 | Baseline's macro-F1 |")
    print("|---|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as home, closing(GateRunner()) as gate:
        for name, (file, target) in DATA_SETS.items():
            results = defaultdict(list)
            for seed in range(options.seeds):
                settings = {"data": {"files": str(options.data.resolve() / file), "target": target}, "seed": seed}
                contest = _contest(settings, options, Path(home), gate)
                for title, sides in pairs.items():
                    results[title].append([_timed(search, contest) for search in sides])
            for title, runs in results.items():
                (ours, *our_f1), (theirs, *their_f1) = np.mean(runs, axis=0)
                scores = " | ".join(f"{every:.4f} ({distinct:.4f})" for every, distinct in (our_f1, their_f1))
                figures = f"{ours:.1f} | {theirs:.1f} | {theirs / ours:.1f} | {scores}"
                print(f"| {title} | {name}, {contest.train.height:,} rows | {figures} |", flush=True)


def _contest(settings, options, home, gate):
    experiment = Experiment.model_validate(settings | {"promotion": {"holdout": 0}})
    (cell,) = Run(Home(home), "benchmark", experiment, (), gate=gate).cells
    train, test = (side(cell, name).collect() for name in ("train", "test"))
    sample = train.sample(min(options.rows, train.height), seed=experiment.seed, shuffle=True)
    return Contest(sample, test, gated(cell).columns, experiment.seed, options.threads, home)


def _timed(search, contest):
    start = perf_counter()
    judge = search(contest)
    return perf_counter() - start, *judge()
