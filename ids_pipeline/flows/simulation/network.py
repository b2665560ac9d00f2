"""A week of flows on the simulated network: who talks to whom, when, and under which label."""

from collections.abc import Iterator
from datetime import datetime, timedelta

import numpy as np
import polars as pl

from ids_pipeline.flows.simulation.meter import measure
from ids_pipeline.flows.simulation.packets import draw_packets
from ids_pipeline.flows.simulation.traffic import NORMAL, TRAFFIC, draw_kinds, draw_ports, trait

BATCH_ROWS = 20_000
REPEATED_SHARE = 0.08
WEEK = timedelta(weeks=1)
DEVICES = pl.Series([f"192.168.0.{host}" for host in range(10, 50)])
SERVERS = pl.Series([f"198.51.100.{host}" for host in range(1, 25)])
ATTACKERS = pl.Series(["192.168.0.13", "192.168.0.24", "203.0.113.7", "203.0.113.66", "203.0.113.200"])
"""Two of them are devices, which also send normal traffic."""
LABELS = pl.DataFrame(
    [(NORMAL if kind.category == NORMAL else "Anomaly", kind.category, kind.subcategory) for kind in TRAFFIC],
    schema=["Label", "Cat", "Sub_Cat"],
    orient="row",
)


def week_of_flows(rows: int, seed: int) -> Iterator[pl.DataFrame]:
    """Batches of flows in order of time."""
    rng = np.random.default_rng(seed)
    for first in range(0, rows, BATCH_ROWS):
        size = min(BATCH_ROWS, rows - first)
        elapsed = (first + np.arange(size) + rng.random(size)) / rows * WEEK.total_seconds()
        times = np.datetime64(_week_start(seed), "us") + elapsed.astype("timedelta64[s]")
        yield _with_repeats(rng, _flows(rng, pl.Series(times)))


def _week_start(seed: int) -> datetime:
    """Weeks begin on the 13th and the 20th of each month, so that no day can be mistaken for a month."""
    months, second = divmod(seed + 13, 2)
    return datetime(2019 + months // 12, months % 12 + 1, 20 if second else 13)


def _flows(rng: np.random.Generator, times: pl.Series) -> pl.DataFrame:
    kinds, behaviours = draw_kinds(rng, len(times))
    endpoints = _endpoints(rng, kinds, behaviours)
    flow_id = pl.concat_str("Src_IP", "Dst_IP", "Src_Port", "Dst_Port", "Protocol", separator="-").alias("Flow_ID")
    identifiers = endpoints.select(flow_id, pl.all(), Timestamp=times.dt.strftime("%d/%m/%Y %I:%M:%S %p"))
    measures = {name: values.round(4) for name, values in measure(draw_packets(rng, behaviours)).items()}
    return identifiers.hstack(pl.DataFrame(measures)).hstack(LABELS[kinds])


def _endpoints(rng: np.random.Generator, kinds: np.ndarray, behaviours: np.ndarray) -> pl.DataFrame:
    def hosts(normal: pl.Series, attack: pl.Series) -> pl.Series:
        usual, other = (pool.gather(rng.integers(len(pool), size=len(kinds))) for pool in (normal, attack))
        return usual.zip_with(pl.Series(trait("category", kinds) == NORMAL), other)

    return pl.DataFrame(
        {
            "Src_IP": hosts(DEVICES, ATTACKERS),
            "Src_Port": rng.integers(32768, 61000, len(kinds)),
            "Dst_IP": hosts(SERVERS, DEVICES.tail(8)),
            "Dst_Port": draw_ports(rng, behaviours),
            "Protocol": trait("protocol", behaviours),
        }
    )


def _with_repeats(rng: np.random.Generator, flows: pl.DataFrame) -> pl.DataFrame:
    """Some rows give way to a copy of the one before, as when a meter exports a flow twice."""
    fresh = rng.random(len(flows)) >= REPEATED_SHARE
    return flows[np.maximum.accumulate(np.arange(len(flows)) * fresh)]
