"""The network of Asadi, Alborzi and Zandhessami (2024): convolution, GRU and attention, twice, then the classifier.

The paper names no sequence axis. Here it runs along one flow's features, so that a flow is scored on its own.
"""

import math

import torch
from torch import Tensor, nn

MOST_STEPS = 12
"""The first convolution strides so that the sequence is no longer than this, however many features there are."""


class Block(nn.Module):
    """From (flows, steps, channels) to (flows, steps / stride, units)."""

    def __init__(self, channels: int, units: int, stride: int, dropout: float) -> None:
        super().__init__()
        self.convolution = nn.Conv1d(channels, units, 2 * stride + 1, stride, padding=stride)
        self.gru = nn.GRU(units, units, batch_first=True)
        self.query = nn.Linear(units, units, bias=False)
        self.norm = nn.LayerNorm(units)
        self.dropout = nn.Dropout1d(dropout)

    def forward(self, steps: Tensor) -> Tensor:
        states, _ = self.gru(self.convolution(steps.mT).relu().mT)
        attention = (self.query(states) @ states.mT / math.sqrt(states.shape[-1])).softmax(-1)
        return self.dropout(self.norm(states + attention @ states).mT).mT


class Network(nn.Module):
    def __init__(self, features: int, classes: int, units: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.register_buffer("shape", torch.tensor([features, classes, units]))
        stride = math.ceil(features / MOST_STEPS)
        steps = math.ceil(math.ceil(features / stride) / 2)
        self.blocks = nn.Sequential(Block(1, units, stride, dropout), Block(units, units, 2, dropout))
        self.classifier = nn.Linear(steps * units, classes)

    def forward(self, flows: Tensor) -> Tensor:
        return self.classifier(self.blocks(flows[:, :, None]).flatten(1))
