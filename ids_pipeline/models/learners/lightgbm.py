"""Gradient-boosted trees by LightGBM, stored in its own text format."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import lightgbm as lgb
import numpy as np
from joblib import cpu_count

from ids_pipeline.models.learners.stopping import Stopping
from ids_pipeline.models.learning import Task
from ids_pipeline.models.space import Params, whole

PATIENCE = 10
BINNING = {"verbosity": -1, "feature_pre_filter": False, "min_data_in_bin": 1, "data_random_seed": 0}
"""No parameter or seed of a trial changes the bins, so that all trials share them."""


@dataclass(frozen=True)
class Leafwise:
    booster: lgb.Booster
    threads: int = field(default_factory=cpu_count)

    @property
    def settled(self) -> dict[str, int]:
        return {"rounds": self.booster.current_iteration()}

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        predicted = np.asarray(self.booster.predict(X, num_threads=self.threads))
        return predicted if predicted.ndim == 2 else np.column_stack([1 - predicted, predicted])

    def save(self, folder: Path) -> None:
        (folder / "lightgbm.txt").write_bytes(self.booster.model_to_string().encode())


def load(folder: Path) -> Leafwise:
    return Leafwise(lgb.Booster(model_str=(folder / "lightgbm.txt").read_bytes().decode()))


def fit(task: Task, params: Params) -> Leafwise:
    train, watch = _binned(task)
    booster, stopping = lgb.Booster(_settings(task, params), train), Stopping(PATIENCE)
    if watch:
        booster.add_valid(watch, "watch")
    for step in range(whole(params, "rounds")):
        booster.update()
        loss = booster.eval_valid()[0][2] if watch else -step
        task.report(step, loss)
        if not stopping.improves(step, loss) and stopping.exhausted(step):
            break
    return Leafwise(lgb.Booster(model_str=booster.model_to_string(stopping.best + 1)), task.threads)


def _binned(task: Task) -> tuple[lgb.Dataset, lgb.Dataset | None]:
    if not task.cache:
        binning = BINNING | {"num_threads": task.threads}
        train = lgb.Dataset(task.train.X, task.train.y, weight=task.train.weight, params=binning).construct()
        watch = (
            train.create_valid(task.watch.X, task.watch.y, task.watch.weight, params=binning) if task.watch else None
        )
        task.cache["binned"] = train, watch
    return task.cache["binned"]


def _settings(task: Task, params: Params) -> dict[str, Any]:
    """The cap on a leaf's step keeps a rare class, whose curvature is tiny, from diverging."""
    goal = {"objective": "multiclass", "num_class": task.classes} if task.classes > 2 else {"objective": "binary"}
    repeatable = {"deterministic": True, "force_col_wise": True, "seed": task.seed, "num_threads": task.threads}
    given = {name: value for name, value in params.items() if name != "rounds"}
    return BINNING | goal | repeatable | {"max_delta_step": 10.0} | given
