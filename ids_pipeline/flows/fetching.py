"""Downloading the data sets that may be passed on."""

import hashlib
from collections.abc import Callable
from pathlib import Path

import httpx

from ids_pipeline.atomic import replacing
from ids_pipeline.errors import InputError, PipelineError, suggestion
from ids_pipeline.flows.layouts import Download, Layouts

MOST_BYTES = 16 << 30


def downloads(name: str, layouts: Layouts) -> dict[str, Download]:
    """A data set's files, by name."""
    layout = layouts.by_name.get(name)
    if layout and layout.downloads:
        return layout.downloads
    offered = [each.name for each in layouts.by_name.values() if each.downloads]
    advice = layout.source if layout and layout.source else suggestion(name, offered)
    raise InputError(f"{name!r} cannot be fetched. {advice}")


def download(wanted: Download, target: Path, progress: Callable[[int, int | None], None]) -> None:
    """Make `target` the pinned file. It appears whole and checked, or not at all; another file there is left alone."""
    if target.exists():
        if not target.is_file() or _checksum(target) != wanted.sha256:
            raise InputError(f"{target} is not the published file. Move it away and fetch again.")
        return
    try:
        with replacing(target) as partial:
            _transfer(wanted.url, partial, progress)
            if (found := _checksum(partial)) != wanted.sha256:
                raise PipelineError(f"{wanted.url} has SHA-256 {found}, not {wanted.sha256}. Nothing was written.")
    except (httpx.HTTPError, OSError) as error:
        cause = str(error).partition("\n")[0]
        raise PipelineError(f"Cannot download {wanted.url}: {cause}. Try again, or save it as {target}.") from error


def _transfer(url: str, path: Path, progress: Callable[[int, int | None], None]) -> None:
    with httpx.stream("GET", url, follow_redirects=True, timeout=30) as response, path.open("wb") as file:
        response.raise_for_status()
        size = response.headers.get("content-length")
        for piece in response.iter_bytes():
            file.write(piece)
            progress(response.num_bytes_downloaded, int(size) if size else None)
            if file.tell() > MOST_BYTES:
                raise PipelineError(f"{url} sends over {MOST_BYTES >> 30} GB, which is the limit.")


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
