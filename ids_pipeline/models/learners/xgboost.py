"""Gradient-boosted trees by XGBoost, stored in its own UBJSON format."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import xgboost as xgb

from ids_pipeline.models.learning import Task
from ids_pipeline.models.space import Params

PATIENCE = 8


@dataclass(frozen=True)
class Boosted:
    booster: xgb.Booster

    @property
    def settled(self) -> dict[str, int]:
        return {"rounds": self.booster.num_boosted_rounds()}

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        predicted = self.booster.inplace_predict(X)
        return predicted if predicted.ndim == 2 else np.column_stack([1 - predicted, predicted])

    def save(self, folder: Path) -> None:
        (folder / "xgboost.ubj").write_bytes(self.booster.save_raw("ubj"))


def load(folder: Path) -> Boosted:
    return Boosted(xgb.Booster(model_file=bytearray((folder / "xgboost.ubj").read_bytes())))


def booster_params(params: Params, classes: int, seed: int, device: str) -> dict[str, Any]:
    objective = (
        {"objective": "multi:softprob", "num_class": classes} if classes > 2 else {"objective": "binary:logistic"}
    )
    return (
        {name: value for name, value in params.items() if name != "rounds"}
        | objective
        | {"seed": seed, "device": device}
    )


def fit(task: Task, params: Params) -> Boosted:
    if not task.cache:
        train = xgb.QuantileDMatrix(task.train.X, task.train.y, weight=task.train.weight, nthread=task.threads)
        task.cache["train"] = train
        if task.watch:
            task.cache["watch"] = xgb.QuantileDMatrix(task.watch.X, task.watch.y, weight=task.watch.weight, ref=train)
    settings = booster_params(params, task.classes, task.seed, task.device) | {"nthread": task.threads}
    booster = xgb.Booster(settings, list(task.cache.values()))
    best, least = 0, np.inf
    for step in range(int(params["rounds"] or 1)):
        booster.update(task.cache["train"], step)
        loss = float(booster.eval(task.cache["watch"]).rpartition(":")[2]) if task.watch else -step
        task.report(step, loss)
        if loss < least:
            best, least = step, loss
        elif step - best >= PATIENCE:
            break
    return Boosted(booster[: best + 1])
