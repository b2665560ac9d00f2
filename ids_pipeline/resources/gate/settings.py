"""The `gate` section of an experiment, and the suite files that it names."""

from collections.abc import Sequence
from pathlib import Path, PureWindowsPath
from typing import ClassVar

from pydantic import field_validator

from ids_pipeline.errors import InputError, suggestion
from ids_pipeline.settings import Settings, Texts

EVERY_SUITE = "*"


class GateSettings(Settings):
    shorthand: ClassVar = "suites"

    suites: Texts = (EVERY_SUITE,)
    """JSON suites in expectations/, such as `labels` or `lab/ports`. `*` is the shipped suites and every other
    directly in that folder. A suite replaces an earlier one with the same file name."""

    @field_validator("suites")
    @classmethod
    def _inside_the_folder(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if not names:
            raise ValueError(f"name at least one suite, or {EVERY_SUITE!r} for all")
        for name in names:
            path = PureWindowsPath(name)  # Knows both separators, and drives.
            if path.anchor or ".." in path.parts:
                raise ValueError(f"{name!r} is outside expectations/. Put the suite there and give its name")
        return names


def suite_files(settings: GateSettings, folders: Sequence[Path]) -> list[Path]:
    """Each named suite, from the first folder that has it."""
    available = _available(folders)
    chosen = [available[name] for given in settings.suites for name in _matches(given, list(available), folders[0])]
    return list({path.name: path for path in chosen}.values())


def _available(folders: Sequence[Path]) -> dict[str, Path]:
    found = {
        path.relative_to(folder).with_suffix("").as_posix(): path
        for folder in reversed(folders)
        for path in folder.rglob("[!.]*.json")
    }
    return dict(sorted(found.items()))


def _matches(given: str, names: list[str], folder: Path) -> list[str]:
    wanted = given.removesuffix(".json")
    matches = [name for name in names if name == wanted or (wanted == EVERY_SUITE and "/" not in name)]
    if not matches:
        raise InputError(f"gate.suites: there is no suite {given!r} in {folder}. {suggestion(wanted, names)}")
    return matches
