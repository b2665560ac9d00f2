"""How files are understood, whether or not anything can be trained on them."""

import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ids_pipeline.flows.cleaning import obstacle, rejections
from ids_pipeline.flows.deciding.survey import Survey
from ids_pipeline.flows.layouts import Layouts
from ids_pipeline.flows.parsing import load, parse_file
from ids_pipeline.flows.schema import Cleaned
from ids_pipeline.flows.settings import DataSettings

EXAMPLES = 5


def describe(
    paths: Sequence[Path], settings: DataSettings, layouts: Layouts, progress: Callable[[int, float], None]
) -> dict[str, Any]:
    """Plain JSON. `progress` is given a file's place in `paths` and the share of it that has been read."""
    with tempfile.TemporaryDirectory(prefix="ids-pipeline-") as scratch:
        folders = [Path(scratch) / str(place) for place in range(len(paths))]
        for place, (path, folder) in enumerate(zip(paths, folders, strict=True)):
            folder.mkdir()
            parse_file(path, folder, layouts, label=settings.label, progress=partial(progress, place))
        cleaned = Survey(load(folders), settings, layouts).cleaned()
        examples = rejections(cleaned, folders, layouts).group_by("reason", maintain_order=True).head(EXAMPLES)
    return _summary(cleaned) | {"rejected_examples": examples.to_dicts()}


def _summary(cleaned: Cleaned) -> dict[str, Any]:
    schema = cleaned.columns
    return {
        "layout": schema.layout,
        "rows": cleaned.rows_read,
        "rejected_rows": cleaned.rows_read - cleaned.rows_kept,
        "label": schema.label or None,
        "targets": list(schema.targets),
        "classes": cleaned.class_rows,
        "benign": list(schema.benign),
        "features": [column.name for column in schema.features],
        "categories": [column.name for column in schema.features if column.kind == "category"],
        "dropped": cleaned.dropped,
        "repairs": cleaned.repairs,
        "obstacle": obstacle(cleaned) or _absence(cleaned),
        "rejected": cleaned.rejected,
    }


def _absence(cleaned: Cleaned) -> str | None:
    absent = ", ".join(f"{column.absent_from} lacks {column.name}" for column in cleaned.profile if column.absent_from)
    return f"The gate wants every feature in every file, but {absent}." if absent else None
