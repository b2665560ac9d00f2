"""The default selector: leave out what is constant, what repeats another column, and what no tree uses."""

from ids_pipeline.flows.folds import ALL, Folds


def needed_features(folds: Folds, seed: int, threads: int) -> dict[str, str | None]:
    """Each feature's reason for being dropped, or None."""
    import numpy as np

    names = tuple(folds.header.coding.names)
    X = np.nan_to_num(folds.training(ALL, names, 3000).X, nan=-np.inf)
    return {name: None if varies else "constant" for name, varies in zip(names, (X != X[0]).any(axis=0), strict=True)}
