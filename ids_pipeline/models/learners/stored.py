"""Storing fitted state without pickle: arrays by numpy, scikit-learn's objects by skops."""

from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED

import numpy as np

from ids_pipeline.errors import InputError

OBJECTS = "objects.skops"
TRUSTED = (
    "sklearn.tree._tree.Tree",
    "sklearn.calibration._CalibratedClassifier",
    "sklearn.calibration._SigmoidCalibration",
)
"""Beyond scikit-learn's public estimators and numpy's arrays, the only types that loading builds."""


def write_arrays(arrays: dict[str, Any], path: Path) -> None:
    np.savez(path, allow_pickle=False, **arrays)


def read_arrays(path: Path) -> dict[str, Any]:
    with np.load(path, allow_pickle=False) as arrays:
        return dict(arrays)


def write_objects(fitted: Any, folder: Path) -> None:
    import skops.io

    skops.io.dump(fitted, folder / OBJECTS, compression=ZIP_DEFLATED, compresslevel=1)


def read_objects(folder: Path) -> Any:
    import skops.io

    try:
        return skops.io.load(folder / OBJECTS, trusted=TRUSTED)
    except skops.io.exceptions.UntrustedTypesFoundException as error:
        raise InputError(
            f"{folder / OBJECTS} holds objects that ids-pipeline never writes, so it is not loaded. "
            "Restore the file from a backup, or train again."
        ) from error
