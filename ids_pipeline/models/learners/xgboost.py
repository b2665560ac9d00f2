"""Gradient-boosted trees by XGBoost, stored in its own UBJSON format."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import xgboost as xgb

from ids_pipeline.flows.matrix import Rows
from ids_pipeline.models.learning import Task
from ids_pipeline.models.space import Params

PATIENCE = 6
LEAST_GAIN = 0.002
"""A round counts as progress when it lowers the watched loss by this share."""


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
    if task.cache.get("bins", 0) != params.get("max_bin"):
        task.cache.clear()
        task.cache["bins"] = params.get("max_bin")
        task.cache["train"] = _matrix(task.train, task, params)
        if task.watch:
            task.cache["watch"] = _matrix(task.watch, task, params)
    settings = booster_params(params, task.classes, task.seed, task.device) | {"nthread": task.threads}
    booster = xgb.Booster(settings, [task.cache[part] for part in ("train", "watch") if part in task.cache])
    best, least = 0, np.inf
    for step in range(int(params["rounds"] or 1)):
        booster.update(task.cache["train"], step)
        loss = float(booster.eval(task.cache["watch"]).rpartition(":")[2]) if task.watch else np.nan
        task.report(step, loss)
        if not task.watch or loss < least * (1 - LEAST_GAIN):
            best, least = step, loss
        elif step - best >= PATIENCE:
            break
    return Boosted(booster[: best + 1])


def _matrix(rows: Rows, task: Task, params: Params) -> xgb.QuantileDMatrix:
    options: dict[str, Any] = {"max_bin": params.get("max_bin"), "ref": task.cache.get("train")}
    return xgb.QuantileDMatrix(rows.X, rows.y, weight=rows.weight, nthread=task.threads, **options)
