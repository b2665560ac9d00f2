"""Opening compressed files and archives, which are told by their first bytes."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from ids_pipeline.errors import InputError
from ids_pipeline.flows.files import is_skipped
from ids_pipeline.flows.reading import limits


def _unzstd(stream: Any) -> Any:
    import pyarrow  # Unlike the zstandard package, it notices a stream that was cut short.

    return pyarrow.CompressedInputStream(stream, "zstd")


CODECS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\x28\xb5\x2f\xfd": _unzstd,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
CAPTURE = "a packet capture. Turn it into flows first, with Zeek or CICFlowMeter"
WORKBOOK = "a spreadsheet. Save it as CSV"
FOREIGN = {
    **dict.fromkeys([b"\xd4\xc3\xb2\xa1", b"\xa1\xb2\xc3\xd4", b"\x4d\x3c\xb2\xa1", b"\x0a\x0d\x0d\x0a"], CAPTURE),
    **dict.fromkeys([b"7z\xbc\xaf", b"Rar!"], "an archive that is not read. Unpack it first"),
    b"\xd0\xcf\x11\xe0": WORKBOOK,
    b"version https://git-lfs": "a Git LFS pointer. Run `git lfs pull` to get the data",
}
DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, RuntimeError, ValueError)


@contextmanager
def _undamaged(name: str) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        raise InputError(f"{name} cannot be read: {error}. If it is damaged or cut short, copy it again.") from error


class Stream:
    """The bytes of one file, on disk or in an archive."""

    closed = False

    def __init__(self, name: str, source: IO[bytes], allowance: int, path: Path | None = None) -> None:
        self.name, self.path, self.source, self.allowance = name, path, source, allowance
        self._given = 0
        self._unread = self.head = self._take(512)

    def read(self, size: int) -> bytes:
        start, self._unread = self._unread[:size], self._unread[size:]
        return start + self._take(size - len(start))

    def close(self) -> None:
        self.closed = True

    def _take(self, size: int) -> bytes:
        with _undamaged(self.name):
            data = self.source.read(size)
        self._given += len(data)
        if self._given > self.allowance:
            raise InputError(
                f"{self.name} unpacks to over {limits.EXPANSION} times its size, which is the limit. "
                "If it does hold flows, unpack it first."
            )
        return data


def streams(path: Path, progress: Callable[[float], None] | None = None) -> Iterator[tuple[Stream, Callable[[], None]]]:
    """Each file inside `path`, with a function that reports how far `path` has been read."""
    with _undamaged(path.name):
        size, source = path.stat().st_size, path.open("rb")

    def report() -> None:
        if progress:
            progress(min(1.0, source.tell() / max(size, 1)))

    with source:
        whole = Stream(path.name, source, max(limits.UNPACKED_BYTES, limits.EXPANSION * size), path)
        for stream in _members(whole) if whole.head.startswith(b"PK\x03\x04") else [whole]:
            yield _decompressed(stream), report


def _members(stream: Stream) -> Iterator[Stream]:
    with _undamaged(stream.name):
        archive = zipfile.ZipFile(stream.source)
    names = sorted(name for name in archive.namelist() if name[-1:] != "/" and not is_skipped(name.split("/")))
    if {"[Content_Types].xml", "mimetype"} & set(names):
        raise InputError(f"{stream.name} is {WORKBOOK}.")
    if not names:
        raise InputError(f"{stream.name} holds no flow files.")
    if sum(member.file_size for member in archive.infolist()) > stream.allowance:
        raise InputError(f"{stream.name} unpacks to over {limits.EXPANSION} times its size. Unpack it first.")
    for name in names:
        with _undamaged(stream.name):
            member = archive.open(name)
        yield Stream(stream.name if len(names) == 1 else f"{stream.name}/{name}", member, stream.allowance)


def _decompressed(stream: Stream) -> Stream:
    for _ in range(limits.NESTING):
        if codec := next((codec for magic, codec in CODECS.items() if stream.head.startswith(magic)), None):
            stream = Stream(stream.name, codec(stream), stream.allowance)
    if stream.head.startswith((b"PK\x03\x04", *CODECS)) or stream.head[257:262] == b"ustar":
        raise InputError(f"{stream.name} is a tar file or an archive within an archive. Unpack it first.")
    for magic, what in FOREIGN.items():
        if stream.head.startswith(magic):
            raise InputError(f"{stream.name} is {what}.")
    return stream
