"""Telling finished files from those that are still being written."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ids_pipeline.errors import InputError
from ids_pipeline.flows.files import locate
from ids_pipeline.flows.layouts import Layouts
from ids_pipeline.resources.digests import stamp


@dataclass
class Arrivals:
    settled: dict[Path, str] = field(default_factory=dict)
    """Each with its stamp."""
    changing: list[Path] = field(default_factory=list)


def arrivals(patterns: Iterable[str], base: Path, layouts: Layouts, seconds: float) -> Arrivals:
    """A pattern that matches nothing yet is no error, and neither is a file that goes while we look."""
    found = Arrivals()
    for path in (path for pattern in patterns for path in _matches(pattern, base, layouts)):
        try:
            seen, settled = stamp(path), is_settled(path, seconds)
        except FileNotFoundError:
            continue
        if settled:
            found.settled[path] = seen
        else:
            found.changing.append(path)
    return found


def is_settled(path: Path, seconds: float) -> bool:
    """A time far in the future is another machine's clock, not a write."""
    status = path.stat()
    return all(abs(time.time() - changed) >= seconds for changed in (status.st_mtime, status.st_ctime))


def _matches(pattern: str, base: Path, layouts: Layouts) -> list[Path]:
    try:
        return locate([pattern], base, layouts)
    except InputError:
        return []
