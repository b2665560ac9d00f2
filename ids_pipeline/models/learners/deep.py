"""Training the convolution-GRU-attention network with PyTorch. Its weights are stored as plain arrays."""

import copy
import threading
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from ids_pipeline.flows.matrix import Rows
from ids_pipeline.models.learners import stored
from ids_pipeline.models.learners.blocks import in_blocks
from ids_pipeline.models.learners.network import Network
from ids_pipeline.models.learners.steps import in_small_steps
from ids_pipeline.models.learners.stopping import Stopping
from ids_pipeline.models.learning import Task
from ids_pipeline.models.space import Params, real, whole

PATIENCE = 5
DECAY = 0.9
"""The learning rate shrinks by this each epoch, so that the final fit ends as calmly as the folds' did."""

_ONE_AT_A_TIME = threading.Lock()
"""PyTorch's seed belongs to the whole process."""


@dataclass(frozen=True)
class Trained:
    network: Network
    epochs: int

    @property
    def settled(self) -> dict[str, int]:
        return {"epochs": self.epochs}

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return in_blocks(self._block, X)

    def save(self, folder: Path) -> None:
        weights = {name: tensor.numpy() for name, tensor in self.network.state_dict().items()}
        stored.write_arrays(weights | {"epochs": self.epochs}, folder / "network.npz")

    @torch.inference_mode()
    def _block(self, X: np.ndarray) -> np.ndarray:
        flows = torch.tensor(X, device=self.network.classifier.weight.device)
        return self.network.eval()(flows).softmax(-1).cpu().numpy()


def load(folder: Path) -> Trained:
    weights = {name: torch.from_numpy(array) for name, array in stored.read_arrays(folder / "network.npz").items()}
    epochs, network = int(weights.pop("epochs")), Network(*weights["shape"].tolist())
    network.load_state_dict(weights)
    return Trained(network, epochs)


def fit(task: Task, params: Params) -> Trained:
    device = "cuda" if task.device != "cpu" and torch.cuda.is_available() else "cpu"
    with _ONE_AT_A_TIME, torch.backends.cudnn.flags(enabled=True, deterministic=True):
        torch.set_num_threads(task.threads)
        torch.manual_seed(task.seed)
        network = Network(task.train.X.shape[1], task.classes, whole(params, "units"), real(params, "dropout"))
        return _train(network.to(device), task, params)


def _train(network: Network, task: Task, params: Params) -> Trained:
    optimiser = torch.optim.Adam(network.parameters(), real(params, "learning_rate"))
    schedule = torch.optim.lr_scheduler.ExponentialLR(optimiser, DECAY)
    rows, stopping, best = in_small_steps(task.train), Stopping(PATIENCE), network
    for epoch in range(whole(params, "epochs")):
        _epoch(network, optimiser, rows, whole(params, "batch_size"))
        schedule.step()
        loss = _loss(Trained(network, epoch + 1), task.watch) if task.watch else -epoch
        task.report(epoch, loss)
        if stopping.improves(epoch, loss):
            best = copy.deepcopy(network)
        elif stopping.exhausted(epoch):
            break
    return Trained(best.cpu(), stopping.best + 1)


def _epoch(network: Network, optimiser: torch.optim.Optimizer, rows: Rows, batch_size: int) -> None:
    device = network.classifier.weight.device
    X, y, weight = (torch.as_tensor(part, device=device) for part in (rows.X, rows.y, rows.weight))
    network.train()
    for batch in torch.randperm(len(rows)).split(batch_size):
        optimiser.zero_grad()
        (cross_entropy(network(X[batch]), y[batch], reduction="none") @ weight[batch] / batch_size).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()


def _loss(trained: Trained, rows: Rows) -> float:
    right = trained.predict_proba(rows.X)[np.arange(len(rows)), rows.y]
    return float(np.average(-np.log(right + 1e-9), weights=rows.weight))
