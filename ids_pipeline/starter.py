"""The files that a new home starts with."""

from pathlib import Path

from ids_pipeline.atomic import write_text
from ids_pipeline.home import DEFAULTS, Home

INSTANCE = ".dagster/dagster.yaml"
SUITES = "expectations/*.json"
EVERYTHING = ("experiments/*.yaml", SUITES, "workspace.yaml", ".env", INSTANCE)


def copy_missing(home: Home, *patterns: str) -> list[Path]:
    """Copy the shipped files that match, and that the home lacks. Returns the new ones."""
    sources = [source for pattern in patterns for source in sorted(DEFAULTS.glob(pattern))]
    missing = {
        target: source for source in sources if not (target := home.root / source.relative_to(DEFAULTS)).exists()
    }
    for target, source in missing.items():
        write_text(target, source.read_text(encoding="utf-8"))
    return list(missing)
