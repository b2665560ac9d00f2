"""All that a report is written from."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from ids_pipeline.models.detector import Detector


@dataclass(frozen=True)
class Material:
    """Of a grid, the cell with the best validation score, and the comparison of all."""

    name: str
    description: str
    cell: str
    marks: list[str]
    benign: list[str]
    metric: str
    settings: str
    """The experiment as YAML."""
    libraries: dict[str, str]
    summaries: dict[str, dict[str, Any]]
    """By stage."""
    tables: dict[str, pl.DataFrame]
    """By their name in the warehouse. One with no rows is absent."""
    detector: Detector
    train: pl.LazyFrame
    test: pl.LazyFrame

    def notes(self, stage: str) -> list[str]:
        return self.summaries.get(stage, {}).get("notes", [])
