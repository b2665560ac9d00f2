"""Format versions of stored folders."""

from pathlib import Path

from ids_pipeline.atomic import write_text
from ids_pipeline.errors import InputError


def claim_format(folder: Path, version: int, what: str) -> None:
    """Mark a new folder with our version, and refuse one that a newer release wrote."""
    marker = folder / "FORMAT"
    if not marker.exists():
        write_text(marker, f"{version}\n")
    found = marker.read_text(errors="replace").strip()
    if not found.isdecimal() or int(found) > version:
        raise InputError(
            f"The {what} in {folder} has format {found!r}, and this ids-pipeline reads formats up to {version}. "
            "Upgrade ids-pipeline, or use another --home."
        )
