"""Fitting the final XGBoost model on a cluster."""

from concurrent.futures import CancelledError

import xgboost as xgb
from distributed import Client, KilledWorker, Scheduler
from distributed.comm import get_address_host
from xgboost import collective
from xgboost import dask as dxgb

from ids_pipeline.errors import PipelineError
from ids_pipeline.flows.folds import ALL, Folds
from ids_pipeline.models.families import FAMILIES
from ids_pipeline.models.learners.xgboost import Boosted, booster_params
from ids_pipeline.models.learning import Task
from ids_pipeline.models.model import Model, prepare
from ids_pipeline.models.recipe import Recipe
from ids_pipeline.models.space import Params
from ids_pipeline.resources.cluster.connection import Cluster
from ids_pipeline.resources.cluster.shares import spread

GATHERING_SECONDS = 300
"""How long the workers wait for each other at the start."""


def fit_on_cluster(cluster: Cluster, recipe: Recipe, folds: Folds, threads: int) -> tuple[Model, int]:
    """From the very rows that `fit_final` trains on. Also returns how many workers took part."""
    family = FAMILIES[recipe.family]
    prepared = prepare(recipe, folds, ALL, threads)
    if prepared.task.classes < 2:
        return prepared.fit(recipe), 0
    workers = list(cluster.workers(family.libraries))[: len(prepared.task.train)]
    try:
        with cluster.client.as_current():
            booster = _train(cluster.client, workers, prepared.task, family.defaults | recipe.params)
    except Exception as error:
        raise PipelineError(
            f"The final fit on the cluster at {cluster.address} {_cause(error)}\n"
            "It needs every worker to stay up, with memory for its share of the rows and open ports to the others. "
            "Run again, or set `compute: {final_fit: local}`: the searches are kept."
        ) from error
    booster.set_param({"nthread": threads})
    return Model(prepared.header, Boosted(booster)), len(workers)


def _cause(error: Exception) -> str:
    if isinstance(error, CancelledError | KilledWorker):
        return "lost a worker or the scheduler."
    return f"ended with {type(error).__name__}: {error}".split("Stack trace:")[0].strip()


def _train(client: Client, workers: list[str], task: Task, params: Params) -> xgb.Booster:
    settings = booster_params(params, task.classes, task.seed, task.device)
    matrix = _matrix(client, workers, task, settings.get("max_bin"))
    client.run_on_scheduler(_free_abandoned_locks)
    rounds = int(params["rounds"] or 1)
    try:
        return dxgb.train(client, settings, matrix, rounds, verbose_eval=False, coll_cfg=_tracker(client))["booster"]
    finally:
        matrix.worker_map.clear()  # The matrix refers to itself, so the workers would keep their shares.


def _matrix(client: Client, workers: list[str], task: Task, max_bin: int | None) -> dxgb.DaskQuantileDMatrix:
    X, y, weight = spread(client, task.train, workers)
    return dxgb.DaskQuantileDMatrix(client, X, y, weight=weight, max_bin=max_bin)


def _tracker(client: Client) -> collective.Config:
    """It listens where the scheduler does. Left to itself, XGBoost picks an outward interface."""
    host = get_address_host(client.scheduler_info()["address"]).strip("[]")
    return collective.Config(tracker_host_ip=host, tracker_timeout=GATHERING_SECONDS)


def _free_abandoned_locks(dask_scheduler: Scheduler) -> None:
    """XGBoost locks its workers' addresses, and an interrupted client never unlocks them. Its fits are named `fn`."""
    workers, locks = dask_scheduler.workers, dask_scheduler.extensions["multi_locks"]
    if not any(task.prefix.name == "fn" for worker in workers.values() for task in worker.processing):
        for holder, names in reversed(list(locks.requests.items())):
            if workers.keys() & names:
                locks.release(id=holder)
