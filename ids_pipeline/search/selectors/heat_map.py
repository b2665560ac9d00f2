"""A picture of how the selected features correlate with one another."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from ids_pipeline.flows.folds import Folds
from ids_pipeline.search.sampling import thinned
from ids_pipeline.search.selectors.statistics import ROWS, compressed

MOST_FEATURES = 60


def draw_heat_map(folds: Folds, selected: list[str], path: Path) -> None:
    """Categories are left out, and nothing is drawn for fewer than two numbers."""
    coding, rows = folds.header.coding, thinned(folds, ROWS).real
    names = [name for name in selected if name not in coding.levels][:MOST_FEATURES]
    if len(names) < 2:
        return
    covariance = np.cov([compressed(rows.X[:, coding.names.index(name)]) for name in names], aweights=rows.weight)
    spread = np.sqrt(covariance.diagonal()).clip(min=1e-12)
    figure = Figure(figsize=(4.5 + len(names) / 6, 3.5 + len(names) / 6), layout="constrained")
    axes = figure.add_subplot(title="Correlation of the selected features")
    figure.colorbar(axes.imshow(covariance / np.outer(spread, spread), cmap="RdBu_r", vmin=-1, vmax=1))
    axes.set_xticks(range(len(names)), names, rotation=90, fontsize=8, parse_math=False)
    axes.set_yticks(range(len(names)), names, fontsize=8, parse_math=False)
    path.parent.mkdir(exist_ok=True)
    figure.savefig(path)
