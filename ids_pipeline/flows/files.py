"""Finding the files that a user means."""

import glob
from collections.abc import Iterable
from fnmatch import fnmatch
from pathlib import Path

from ids_pipeline.errors import InputError
from ids_pipeline.flows.layouts import Layout, Layouts, fold

SKIPPED = (
    *(".*", "~$*", "*~", "__macosx", "thumbs.db", "desktop.ini", "_success", "readme*", "license*", "*.md"),
    *("*.part", "*.partial", "*.tmp", "*.crdownload", "*.download", "*.filepart"),
)


def locate(patterns: Iterable[str | Path], base: Path, layouts: Layouts, layout: str | None = None) -> list[Path]:
    """The files that these names, folders and globs stand for, sorted and each once."""
    found: dict[Path, Path] = {}
    for pattern in patterns:
        wanted = Path(pattern).expanduser()
        files = _expand(wanted, base)
        if not files:
            raise InputError(_absence(base / wanted, layouts, layout))
        found = {path.resolve(): path for path in files} | found
    return sorted(found.values())


def is_skipped(parts: Iterable[str]) -> bool:
    """Whether a path inside a folder or an archive is hidden, still being written, or notes."""
    return any(fnmatch(part.lower(), pattern) for part in parts for pattern in SKIPPED)


def _expand(wanted: Path, base: Path) -> list[Path]:
    if (base / wanted).exists():
        return _files(base / wanted)
    matches = [base / name for name in glob.glob(str(wanted), root_dir=base, recursive=True)]  # noqa: PTH207
    return [path for match in matches if not is_skipped([match.name]) for path in _files(match)]


def _files(path: Path) -> list[Path]:
    if path.is_dir():
        return [each for each in path.rglob("*") if each.is_file() and not is_skipped(each.relative_to(path).parts)]
    return [path] if path.is_file() else []


def _absence(path: Path, layouts: Layouts, name: str | None) -> str:
    problem = f"{path} holds no flow files." if path.exists() else f"No file matches {path}."
    candidates = [layouts[name]] if name else [each for each in layouts.by_name.values() if _publishes(each, path)]
    source = next((layout.source for layout in candidates if layout.source), None)
    if source:
        return f"{problem} {source} This experiment expects it at {path}."
    return f"{problem} Give a file, a folder or a glob; in an experiment, relative paths start at the home."


def _publishes(layout: Layout, path: Path) -> bool:
    named = fold(layout.name) in map(fold, path.parts[-2:])
    return named or any(fnmatch(path.name.lower(), pattern.lower()) for pattern in layout.files)
