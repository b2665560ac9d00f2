"""The files of a gateway bundle."""

import json
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from ids_pipeline.atomic import replacing
from ids_pipeline.errors import InputError
from ids_pipeline.flows.reading.values import MISSING, WORDS
from ids_pipeline.models.detector import Detector
from ids_pipeline.operations.export.card import CARD_BYTES, Origin, model_card
from ids_pipeline.operations.export.conversion import to_onnx
from ids_pipeline.operations.export.inputs import input_columns
from ids_pipeline.operations.export.parity import Parity, check_parity
from ids_pipeline.operations.export.runtime import Runtime

FORMAT = 1
MODEL, SCHEMA, EXAMPLE, CARD = "model.onnx", "schema.json", "example.py", "model-card.md"


@dataclass(frozen=True)
class Bundle:
    files: dict[str, bytes]
    parity: Parity
    latency: float
    """Seconds for one flow, on one thread of this machine."""

    @property
    def size(self) -> int:
        return sum(map(len, self.files.values()))

    def write(self, folder: Path) -> None:
        """Each file is replaced whole, and only once all are written."""
        with ExitStack() as stack:
            for name, content in self.files.items():
                stack.enter_context(replacing(folder / name)).write_bytes(content)


def checked_bundle(detector: Detector, origin: Origin, held_out: pl.DataFrame) -> Bundle:
    """Refused unless it decides as the detector does."""
    files = _working_files(detector)
    runtime = Runtime(files[MODEL], detector)
    parity = check_parity(detector, runtime, held_out)
    latency = runtime.latency(held_out)
    card = model_card(detector, origin, parity, len(files[MODEL]), latency)
    return Bundle(files | {CARD: card.encode()}, parity, latency)


def bundle_size(detector: Detector) -> int:
    """In bytes, with room for the model card, which needs the evaluation."""
    return sum(map(len, _working_files(detector).values())) + CARD_BYTES


def require_free(folder: Path) -> None:
    """An earlier bundle may be replaced; other files of the same names may not."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder with --output.")
    taken = [name for name in (MODEL, SCHEMA, EXAMPLE, CARD) if (folder / name).exists()]
    if taken and not ((folder / SCHEMA).is_file() and b'"ids_pipeline_bundle"' in (folder / SCHEMA).read_bytes()):
        raise InputError(f"{folder} holds {', '.join(taken)}, but no earlier bundle. Name another folder.")


def _working_files(detector: Detector) -> dict[str, bytes]:
    return {
        MODEL: to_onnx(detector).SerializeToString(),
        SCHEMA: json.dumps(_schema(detector), indent=1).encode(),
        EXAMPLE: Path(__file__).with_name(EXAMPLE).read_bytes(),
    }


def _schema(detector: Detector) -> dict[str, Any]:
    header, novelty = detector.header, detector.novelty
    return {
        "ids_pipeline_bundle": FORMAT,
        "inputs": input_columns(detector.columns),
        "missing": MISSING,
        "words": {word: str(number) for word, number in WORDS.items()},
        "classes": header.classes,
        **header.decision.model_dump(),
        "novelty_threshold": novelty.header.threshold if novelty else None,
    }
