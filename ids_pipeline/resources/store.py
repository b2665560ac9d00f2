"""The artifact store: each stage's result is a folder named by a fingerprint of all that went into it."""

import json
import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout

from ids_pipeline.atomic import remove, replacing, write_text
from ids_pipeline.errors import PipelineError
from ids_pipeline.resources.digests import FileDigests, digest_of
from ids_pipeline.resources.formats import claim_format

if TYPE_CHECKING:
    import polars as pl

FORMAT = 1
MANIFEST = "manifest.json"
_OURS = re.compile(r"[0-9a-f]{24}|\.partial-[0-9a-f]{12}")
"""Any folder can be a home, so its `store/` may also hold a user's own files."""

Summary = dict[str, Any]


@dataclass(frozen=True)
class Artifact:
    path: Path
    summary: Summary
    """Small JSON: what the UI shows, and what later stages need without opening files."""
    files: dict[str, str]
    """The hash of each file, by its path in the folder."""
    seconds: float = 0
    computed: bool = False
    """Made by this process, not found."""

    @property
    def digest(self) -> str:
        return digest_of([self.files, self.summary])

    def table(self, name: str) -> "pl.DataFrame":
        import polars as pl

        return pl.read_parquet(self.path / "tables" / f"{name}.parquet", glob=False)

    @property
    def tables(self) -> list[str]:
        return [Path(file).stem for file in self.files if file.startswith("tables/")]


class Store:
    def __init__(self, root: Path) -> None:
        claim_format(root, FORMAT, "artifact store")
        self.root = root
        self.digest = FileDigests(root / ".digests")

    def ensure(self, kind: str, fingerprint: str, build: Callable[[Path, Path], Summary]) -> Artifact:
        """Return the whole artifact, building it if need be. Of two processes that ask at once, one builds.

        `build` gets an empty folder for the result, and a scratch folder that survives an interruption.
        """
        path = self.root / kind / fingerprint
        if found := self.find(path):
            return found
        with FileLock(self.root / ".locks" / f"{kind}-{fingerprint}"):
            return self.find(path) or self._build(path, build)

    def find(self, path: Path) -> Artifact | None:
        """None unless every file is there with the bytes that it was stored with."""
        try:
            manifest = json.loads((path / MANIFEST).read_bytes())
            artifact = Artifact(path, manifest["summary"], manifest["files"], manifest["seconds"])
            whole = artifact.digest == manifest["digest"] and self._hashes(path, self.digest) == artifact.files
        except (OSError, ValueError, KeyError, TypeError):
            return None
        return artifact if whole else None

    @contextmanager
    def in_use(self, experiment: str) -> Iterator[None]:
        """Held while an experiment runs: a second run of it waits, and so does `idle`."""
        with FileLock(self.root / ".locks" / f"run-{experiment}"):
            with FileLock(self.root / ".locks" / "idle"):
                pass
            yield

    @contextmanager
    def idle(self) -> Iterator[None]:
        """Keep runs from starting. Refuses while one is under way."""
        with FileLock(self.root / ".locks" / "idle"):
            for path in self.root.glob(".locks/run-*"):
                try:
                    FileLock(path).acquire(blocking=False).lock.release()
                except Timeout:
                    raise PipelineError(
                        f"{path.name.removeprefix('run-')} is running. Try again when it ends."
                    ) from None
            yield

    def keep(self, experiment: str, paths: Iterable[Path]) -> None:
        """Name the artifacts of an experiment's current result."""
        lines = sorted(path.relative_to(self.root).as_posix() for path in paths)
        write_text(self.root / ".current" / experiment, "\n".join(lines))

    def superseded(self) -> list[Path]:
        """Artifacts that no current result uses, and what interrupted runs left half-written."""
        current = {self.root / line for file in self.root.glob(".current/*") for line in file.read_text().splitlines()}
        return sorted({path for path in self.root.glob("[!.]*/*") if _OURS.fullmatch(path.name)} - current)

    def _build(self, path: Path, build: Callable[[Path, Path], Summary]) -> Artifact:
        scratch = self.root / ".scratch" / f"{path.parent.name}-{path.name}"
        scratch.mkdir(parents=True, exist_ok=True)
        remove(path)
        start = time.perf_counter()
        with replacing(path) as out:
            out.mkdir()
            summary = json.loads(json.dumps(build(out, scratch)))
            seconds = time.perf_counter() - start
            artifact = Artifact(path, summary, self._hashes(out, FileDigests.read), seconds, computed=True)
            manifest = {"summary": summary, "files": artifact.files, "seconds": seconds, "digest": artifact.digest}
            (out / MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")
        remove(scratch)
        return artifact

    @staticmethod
    def _hashes(folder: Path, digest: Callable[[Path], str]) -> dict[str, str]:
        files = [file for file in sorted(folder.rglob("*")) if file.is_file() and file != folder / MANIFEST]
        return {file.relative_to(folder).as_posix(): digest(file) for file in files}
