"""The folder that holds a user's experiments and everything computed from them."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ids_pipeline.errors import InputError

HOME_VARIABLE = "IDS_PIPELINE_HOME"
PORT_VARIABLE = "IDS_PIPELINE_UI_PORT"
"""Where the sensor reaches the UI, on 127.0.0.1, to have changed experiment files loaded."""
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,79}")

_PACKAGE = Path(__file__).parent
DEFAULTS = _PACKAGE / "defaults" if (_PACKAGE / "defaults").is_dir() else _PACKAGE.parent
"""Holds the shipped experiments/, expectations/ and warehouse/: inside a wheel, or the checkout itself."""


@dataclass(frozen=True)
class Home:
    root: Path

    @classmethod
    def find(cls, given: Path | None = None) -> Self:
        root = Path(given or os.environ.get(HOME_VARIABLE) or ".").expanduser().resolve()
        if root.exists() and not root.is_dir():
            raise InputError(f"The home {root} is a file. Name a folder with --home.")
        return cls(root)

    @property
    def experiments(self) -> Path:
        return self.root / "experiments"

    @property
    def expectations(self) -> Path:
        return self.root / "expectations"

    @property
    def layouts(self) -> Path:
        return self.root / "layouts"

    @property
    def store(self) -> Path:
        return self.root / "store"

    @property
    def warehouse(self) -> Path:
        return self.root / "warehouse"

    @property
    def dagster(self) -> Path:
        return self.root / ".dagster"

    def detectors(self, name: str) -> Path:
        return self.root / "detectors" / checked_name(name)

    def reports(self, name: str) -> Path:
        return self.root / "reports" / checked_name(name)

    def operations(self, name: str) -> Path:
        return self.root / "operations" / checked_name(name)


def checked_name(name: str) -> str:
    """An experiment's name becomes part of paths, asset keys and view names."""
    if not NAME.fullmatch(name):
        raise InputError(
            f"{name!r} cannot name an experiment. "
            "Use up to 80 letters, digits, '-' and '_', starting with a letter or digit."
        )
    return name
