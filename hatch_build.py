"""Puts the files that a new home starts with into the wheel."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SHIPPED = (
    "experiments/*.yaml",
    "expectations/*.json",
    "warehouse/*.sql",
    "workspace.yaml",
    ".env",
    ".dagster/dagster.yaml",
)


class ShipDefaults(BuildHookInterface):
    """Names them by pattern, because the same folders fill with data when the checkout is used as a home."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            files = [file for pattern in SHIPPED for file in Path(self.root).glob(pattern)]
            build_data["force_include"] |= {str(f): f"ids_pipeline/defaults/{f.relative_to(self.root)}" for f in files}
