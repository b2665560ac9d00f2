"""The detector: a fitted model with its input schema and decision rule. It is all that scoring loads."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import polars as pl

from ids_pipeline.errors import InputError
from ids_pipeline.flows.schema import Column, Frozen, Schema
from ids_pipeline.models.decision import Decision
from ids_pipeline.models.model import Model

FORMAT = 1


class DetectorHeader(Frozen):
    format: int = FORMAT
    data: Schema
    classes: tuple[str, ...]
    decision: Decision
    synthetic: bool = False
    """Trained on simulated flows."""


@dataclass(frozen=True)
class Detector:
    header: DetectorHeader
    model: Model

    @property
    def columns(self) -> tuple[Column, ...]:
        """The input columns that it reads."""
        return self.model.header.coding.columns

    def predict(self, flows: pl.DataFrame) -> pl.DataFrame:
        """`prediction`, `attack_probability` and `alert` for cleaned flows, then `probabilities`, one per class."""
        decision = self.header.decision
        probabilities = self.model.predict_proba(self.model.header.coding.encode(flows))
        decided = decision.decide(probabilities)
        return pl.DataFrame(
            {
                "prediction": pl.Series(self.header.classes).gather(decided),
                "attack_probability": decision.attack_probability(probabilities),
                "alert": ~pl.Series(decision.benign).gather(decided),
                "probabilities": probabilities,
            }
        )

    def save(self, folder: Path) -> None:
        self.model.save(folder / "model")
        (folder / "detector.json").write_text(self.header.model_dump_json(), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        stored = json.loads((folder / "detector.json").read_bytes())
        if stored["format"] > FORMAT:
            raise InputError(f"The detector in {folder} was written by a newer ids-pipeline. Upgrade to load it.")
        return cls(DetectorHeader.model_validate(stored), Model.load(folder / "model"))
