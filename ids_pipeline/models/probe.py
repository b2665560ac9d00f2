"""Whether a stored model scores as it did: synthetic rows, its probabilities for them, and its libraries' versions."""

from collections.abc import Callable
from pathlib import Path
from typing import Self

import numpy as np

from ids_pipeline.errors import InputError
from ids_pipeline.flows.matrix import Coding
from ids_pipeline.flows.schema import Frozen
from ids_pipeline.models.requirements import library_versions

FILE = "probe.json"
ROWS = 32
TOLERANCE = 1e-4

Predict = Callable[[np.ndarray], np.ndarray]


class Probe(Frozen):
    libraries: dict[str, str]
    rows: list[list[float | None]]
    probabilities: list[list[float]]

    @classmethod
    def take(cls, predict: Predict, coding: Coding, libraries: tuple[str, ...]) -> Self:
        rows = _synthetic(coding)
        versions = library_versions(*libraries)
        return cls(libraries=versions, rows=rows.tolist(), probabilities=predict(rows).tolist())

    def save(self, folder: Path) -> None:
        (folder / FILE).write_text(self.model_dump_json(), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls.model_validate_json((folder / FILE).read_bytes())

    @property
    def outdated(self) -> bool:
        return library_versions(*self.libraries) != self.libraries

    def check(self, predict: Predict) -> None:
        if not np.allclose(predict(np.array(self.rows, np.float32)), self.probabilities, rtol=0, atol=TOLERANCE):
            raise ValueError("its probabilities have changed")

    def refusal(self, folder: Path, cause: Exception) -> InputError:
        pins = " ".join(f"{name}=={version}" for name, version in self.libraries.items())
        return InputError(
            f"The model in {folder} was saved with {pins}, and does not score the same with the versions "
            f"installed now ({cause}). Train it again with `ids-pipeline run`, or install those versions."
        )


def _synthetic(coding: Coding) -> np.ndarray:
    """Zeros, missing values and numbers of all sizes, as in flows; every level is as likely."""
    random, shape = np.random.default_rng(0), (ROWS, len(coding.columns))
    rows = np.exp(random.uniform(-3, 12, shape)).round(2) * random.choice([0, 1, np.nan], shape, p=[0.4, 0.55, 0.05])
    for name, levels in coding.levels.items():
        rows[:, coding.names.index(name)] = random.integers(len(levels) + 1, size=ROWS)
    return rows.astype(np.float32)
