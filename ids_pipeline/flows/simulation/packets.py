"""The packets of a batch of flows: one row per position in the flow, one column per flow."""

from dataclasses import dataclass

import numpy as np

from ids_pipeline.flows.simulation.traffic import TCP, trait

MOST_PACKETS = 12
LARGEST_PAYLOAD = 1460
POSITION = np.arange(MOST_PACKETS)[:, np.newaxis]


@dataclass(frozen=True)
class Packets:
    sent: np.ndarray
    """False past the flow's last packet."""
    forward: np.ndarray
    backward: np.ndarray
    payload: np.ndarray
    """Bytes."""
    time: np.ndarray
    """Microseconds since the flow's first packet."""
    flags: dict[str, np.ndarray]
    header: np.ndarray
    """Bytes of transport header on each of a flow's packets."""
    window: np.ndarray
    """The TCP window of a flow's first reply; -1 without one."""


def draw_packets(rng: np.random.Generator, kinds: np.ndarray) -> Packets:
    last = np.minimum(rng.poisson(trait("packets", kinds)), MOST_PACKETS - 1)
    sent = last >= POSITION
    backward = sent & (POSITION > 0) & (rng.random(sent.shape) < trait("replies", kinds))
    typical = np.where(backward, trait("backward_bytes", kinds), trait("forward_bytes", kinds))
    payload = np.minimum(typical * _scatter(rng, len(kinds), 0.45), LARGEST_PAYLOAD).astype(np.int64) * sent
    gaps = (trait("gap", kinds) * _scatter(rng, len(kinds), 0.9)).astype(np.int64) * (sent & (POSITION > 0))
    tcp = trait("protocol", kinds) == TCP
    flags = {name: carried & sent & tcp for name, carried in _flags(rng, kinds, last, payload).items()}
    header = np.where(tcp, rng.choice([20, 32], len(kinds)), 8)
    window = np.where(tcp & backward.any(axis=0), rng.choice([1869, 14600, 29200, 65535], len(kinds)), -1)
    return Packets(sent, sent & ~backward, backward, payload, gaps.cumsum(axis=0), flags, header, window)


def _scatter(rng: np.random.Generator, rows: int, sigma: float) -> np.ndarray:
    """Log-normal factors with a part that a flow's packets share."""
    return np.exp(sigma * (rng.standard_normal(rows) + rng.standard_normal((MOST_PACKETS, rows))))


def _flags(rng: np.random.Generator, kinds: np.ndarray, last: np.ndarray, payload: np.ndarray) -> dict[str, np.ndarray]:
    def flows(chance: float | np.ndarray) -> np.ndarray:
        return rng.random(len(kinds)) < chance

    syn, reset, congested = (POSITION == 0) & flows(trait("syn", kinds)), flows(trait("reset", kinds)), flows(0.02)
    closing = (last == POSITION) & (POSITION > 0)
    return {
        "FIN": closing & ~reset & flows(0.4),
        "SYN": syn,
        "RST": closing & reset,
        "PSH": (payload > 0) & (payload < LARGEST_PAYLOAD) & ~syn,
        "ACK": ~syn,
        "URG": closing & flows(0.02),
        "CWE": (POSITION == 2) & congested,
        "ECE": (POSITION == 1) & congested,
    }
