"""Scoring frames from Python."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, overload

import polars as pl

from ids_pipeline.errors import InputError
from ids_pipeline.flows.batches import conform
from ids_pipeline.flows.layouts import Layouts, load_layouts
from ids_pipeline.home import Home
from ids_pipeline.models.detector import Detector
from ids_pipeline.operations.scoring import score_batch
from ids_pipeline.resources.registry import Registry

if TYPE_CHECKING:
    import pandas as pd

_SLICE_ROWS = 200_000


@dataclass(frozen=True, repr=False)
class LoadedDetector:
    name: str
    version: int
    _detector: Detector
    _layouts: Layouts

    @property
    def features(self) -> list[str]:
        """The columns that a frame needs."""
        return [column.name for column in self._detector.columns]

    @property
    def classes(self) -> list[str]:
        return list(self._detector.header.classes)

    @overload
    def score(self, flows: pl.DataFrame | pl.LazyFrame) -> pl.DataFrame: ...
    @overload
    def score(self, flows: "pd.DataFrame") -> "pd.DataFrame": ...
    def score(self, flows: "pl.DataFrame | pl.LazyFrame | pd.DataFrame") -> "pl.DataFrame | pd.DataFrame":
        """One row per flow, as the `score` command writes it. pandas in, pandas out, with the same index."""
        if not isinstance(flows, pl.DataFrame | pl.LazyFrame):
            return self.score(_from_pandas(flows)).to_pandas().astype({"alert": "boolean"}).set_axis(flows.index)
        rows = conform(flows.lazy().collect(), self._detector.columns, self._layouts)
        parts = list(rows.iter_slices(_SLICE_ROWS)) or [rows]
        return pl.concat(score_batch(self._detector, part).output for part in parts)

    def __repr__(self) -> str:
        return f"<detector {self.name}, version {self.version}>"


def load_detector(name: str, home: str | Path | None = None, version: int | None = None) -> LoadedDetector:
    """An experiment's champion, or a given version. `home` defaults as on the command line."""
    found = Home.find(Path(home) if home else None)
    registry = Registry(found, name)
    chosen = registry.champion() if version is None else registry.version(version)
    return LoadedDetector(name, chosen.number, chosen.load(), load_layouts(found.layouts))


def _from_pandas(flows: "pd.DataFrame") -> pl.DataFrame:
    import pandas as pd

    if not isinstance(flows, pd.DataFrame):
        raise InputError(f"Cannot score a {type(flows).__name__}. Give a polars or pandas DataFrame.")
    named = flows.rename(columns=str)
    if repeated := list(named.columns[named.columns.duplicated()]):
        raise InputError(f"The frame has several columns called {repeated[0]!r}. Keep one of them.")
    return pl.from_pandas(named.astype({name: "string" for name, kind in named.dtypes.items() if kind == "object"}))
