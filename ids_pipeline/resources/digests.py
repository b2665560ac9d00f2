"""Content hashes, remembered so that an unchanged file is read once."""

import hashlib
import json
import os
import time
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

_SETTLED_NS = 20_000_000
"""File times tick coarsely: a file changed more recently than this could change again without its times showing it."""


def digest_of(value: Any) -> str:
    """The hash of anything that JSON can hold, settings included."""
    return hashlib.sha256(json.dumps(to_jsonable_python(value), sort_keys=True).encode()).hexdigest()[:24]


def stamp(path: Path) -> str:
    """Changes whenever the file's bytes may have: nobody can set a file's change time back."""
    status = path.stat()
    return f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


class FileDigests:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __call__(self, path: Path) -> str:
        """The SHA-256 of the file's bytes."""
        memo, before = self.folder / digest_of(os.fsencode(path).hex()), stamp(path)
        remembered, _, digest = (memo.read_text(errors="replace") if memo.exists() else "").partition(" ")
        if remembered == before and len(digest) == 64:
            return digest
        settled = time.time_ns() - path.stat().st_ctime_ns > _SETTLED_NS
        digest = self.read(path)
        if settled and stamp(path) == before:
            self.folder.mkdir(parents=True, exist_ok=True)
            memo.write_text(f"{before} {digest}")
        return digest

    @staticmethod
    def read(path: Path) -> str:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
