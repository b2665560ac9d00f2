"""`export`: write the champion as a gateway bundle."""

from pathlib import Path

import polars as pl

from ids_pipeline.cli.console import out
from ids_pipeline.home import Home
from ids_pipeline.operations.export.bundle import checked_bundle, require_free
from ids_pipeline.operations.export.card import Origin
from ids_pipeline.resources.registry import Registry


def export(home: Home, name: str, output: Path) -> None:
    require_free(output)
    champion = Registry(home, name).champion()
    origin = Origin(name, champion.number, champion.card.created_at, champion.metrics)
    bundle = checked_bundle(champion.load(), origin, pl.read_parquet(champion.path / "held_out.parquet", glob=False))
    bundle.write(output)
    out.print(f"Wrote version {champion.number} of {name} to {output}.")
    out.print(f"Size: {bundle.size / 1000:,.1f} kB. Latency: {bundle.latency * 1000:.3f} ms a flow on one thread.")
    out.print(
        f"Its decisions match the detector's on {bundle.parity.held_out:,} held-out flows, "
        f"and on {bundle.parity.altered} copies with missing values and unseen categories."
    )
