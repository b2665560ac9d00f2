"""The detector: a fitted model with its input schema and decision rule. It is all that scoring loads."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

from ids_pipeline.errors import InputError
from ids_pipeline.flows.schema import Column, Frozen, Schema
from ids_pipeline.models.decision import Decision
from ids_pipeline.models.model import Model
from ids_pipeline.models.novelty import UNKNOWN, Novelty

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
    novelty: Novelty | None = None
    """Shares a false-alarm budget with the model, where that helped."""

    @property
    def columns(self) -> tuple[Column, ...]:
        """The input columns that it reads."""
        watched = self.novelty.coding.columns if self.novelty else ()
        return tuple(dict.fromkeys(self.model.header.coding.columns + watched))

    def predict(self, flows: pl.DataFrame) -> pl.DataFrame:
        """`prediction`, `attack_probability` and `alert` for cleaned flows, then `probabilities`, one per class."""
        decision = self.header.decision
        probabilities = self.model.predict_proba(self.model.header.coding.encode(flows))
        decided, attack = decision.decide(probabilities), decision.attack_probability(probabilities)
        if self.novelty:
            novel = self.novelty.score(self.novelty.coding.encode(flows), attack) > self.novelty.header.threshold
            decided[novel & np.array(decision.benign)[decided]] = len(self.header.classes)
        return pl.DataFrame(
            {
                "prediction": pl.Series((*self.header.classes, UNKNOWN)).gather(decided),
                "attack_probability": attack,
                "alert": ~pl.Series((*decision.benign, False)).gather(decided),
                "probabilities": probabilities,
            }
        )

    def save(self, folder: Path) -> None:
        self.model.save(folder / "model")
        if self.novelty:
            self.novelty.save(folder / "novelty")
        (folder / "detector.json").write_text(self.header.model_dump_json(), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        stored = json.loads((folder / "detector.json").read_bytes())
        if stored["format"] > FORMAT:
            raise InputError(f"The detector in {folder} was written by a newer ids-pipeline. Upgrade to load it.")
        novelty = Novelty.load(folder / "novelty") if (folder / "novelty").is_dir() else None
        return cls(DetectorHeader.model_validate(stored), Model.load(folder / "model"), novelty)
