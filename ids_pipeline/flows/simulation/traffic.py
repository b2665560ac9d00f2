"""The kinds of traffic on the simulated network. The figures are invented; only the class names are IoTID20's."""

from dataclasses import dataclass

import numpy as np

TCP, UDP = 6, 17
NORMAL = "Normal"
DISGUISED_SHARE = 0.04
"""Attack flows that behave like some other traffic, so that no detector is perfect."""


@dataclass(frozen=True)
class Traffic:
    category: str
    subcategory: str
    share: float
    protocol: int
    ports: tuple[int, ...]
    """The usual destination ports."""
    packets: float
    """Mean packets after the first."""
    replies: float
    """Share of those that travel backward."""
    forward_bytes: float
    backward_bytes: float
    gap: float
    """Median microseconds between packets."""
    syn: float
    """Chance that a TCP flow opens with SYN."""
    reset: float
    """Chance that a TCP flow ends with RST."""


MITM = "MITM ARP Spoofing"
TRAFFIC = (
    Traffic(NORMAL, NORMAL, 0.20, TCP, (443, 554, 9020), 6, 0.65, 90, 1100, 900, 0.3, 0.03),
    Traffic(NORMAL, NORMAL, 0.12, TCP, (80, 443, 1883, 8080), 5, 0.5, 220, 420, 30000, 0.6, 0.05),
    Traffic(NORMAL, NORMAL, 0.08, UDP, (53, 123, 10101), 2, 0.6, 60, 150, 9000, 0, 0),
    Traffic("Mirai", "Mirai-UDP Flooding", 0.16, UDP, (53, 8899, 10101), 6, 0.04, 500, 60, 60, 0, 0),
    Traffic("Mirai", "Mirai-Hostbruteforceg", 0.10, TCP, (22, 23, 2323), 6, 0.5, 22, 60, 90000, 0.9, 0.3),
    Traffic("Mirai", "Mirai-HTTP Flooding", 0.06, TCP, (80, 8080), 5, 0.25, 520, 160, 350, 0.8, 0.15),
    Traffic("Mirai", "Mirai-Ackflooding", 0.06, TCP, (80, 554, 9020), 4, 0.1, 900, 1, 90, 0.02, 0.3),
    Traffic("DoS", "DoS-Synflooding", 0.10, TCP, (80, 554), 2.5, 0.5, 0.2, 0.2, 2500, 0.98, 0.08),
    Traffic("Scan", "Scan Port OS", 0.08, TCP, (21, 22, 23, 80, 443, 554, 8080), 1.5, 0.7, 3, 1, 200, 0.85, 0.8),
    Traffic("Scan", "Scan Hostport", 0.01, TCP, (80, 139, 443, 445), 0.8, 0.6, 0.2, 0.2, 500, 0.95, 0.6),
    Traffic(MITM, MITM, 0.03, TCP, (443, 554, 9020), 7, 0.45, 520, 800, 9000, 0.1, 0.25),
)


def trait(name: str, kinds: np.ndarray) -> np.ndarray:
    """One field of `TRAFFIC` for each flow."""
    return np.array([getattr(traffic, name) for traffic in TRAFFIC])[kinds]


def draw_kinds(rng: np.random.Generator, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """What each flow is and what it behaves like, as positions in `TRAFFIC`."""
    kinds, disguises = rng.choice(len(TRAFFIC), (2, rows), p=[traffic.share for traffic in TRAFFIC])
    disguised = (trait("category", kinds) != NORMAL) & (rng.random(rows) < DISGUISED_SHARE)
    return kinds, np.where(disguised, disguises, kinds)


def draw_ports(rng: np.random.Generator, kinds: np.ndarray) -> np.ndarray:
    """Mostly a port that is usual for the flow's kind, sometimes any other."""
    ports = rng.integers(1024, 65536, len(kinds))
    usual = rng.random(len(kinds)) < 0.85
    for kind, traffic in enumerate(TRAFFIC):
        chosen = usual & (kinds == kind)
        ports[chosen] = rng.choice(traffic.ports, chosen.sum())
    return ports
