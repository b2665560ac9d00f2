"""Text in any encoding and with any line ends, as blocks of whole UTF-8 lines that end in LF."""

import codecs
import re
from collections.abc import Iterator

from ids_pipeline.errors import InputError
from ids_pipeline.flows.reading import limits
from ids_pipeline.flows.reading.containers import Stream

BLOCK_BYTES = 16 << 20
RECORD_LINES = 50
"""How many lines a quoted value may span."""


def blocks(stream: Stream) -> Iterator[bytes]:
    rest = b""
    for piece in _line_feeds(_utf8(stream)):
        data = rest + piece
        _refuse_long_lines(data, stream.name)
        cut = _last_record_end(data)
        rest = data[cut:]
        if cut:
            yield data[:cut] if rest else data
    if rest:
        yield rest.removesuffix(b"\n") + b"\n"


def _utf8(stream: Stream) -> Iterator[bytes]:
    decoder, wide = None, b"\0" in stream.head
    while piece := stream.read(BLOCK_BYTES):
        if decoder is None and (wide or not piece.isascii()):
            decoder = codecs.getincrementaldecoder(_encoding(piece, wide, stream.name))(errors="replace")
        yield decoder.decode(piece).replace("\ufeff", "").encode() if decoder else piece


def _encoding(piece: bytes, wide: bool, name: str) -> str:
    from charset_normalizer import from_bytes

    if wide:
        sample, choices = piece[:4096], ["utf_16_le", "utf_16_be"]
        sample = sample[2:] if sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else sample
    else:
        words = re.finditer(rb"[\x80-\xff]+[ -~]{1,20}", piece)
        sample, choices = b" ".join(word[0] for word, _ in zip(words, range(500), strict=False)), ["utf_8", "cp1252"]
    matches = from_bytes(sample, cp_isolation=choices, threshold=0.2 if wide else 100)
    best = next((match for match in matches if match.encoding == "utf_8"), matches.best())
    if best is None:
        raise InputError(f"{name} is neither Parquet nor text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8 CSV.")
    return best.encoding


def _line_feeds(pieces: Iterator[bytes]) -> Iterator[bytes]:
    after_return = False
    for piece in pieces:
        data = piece.removeprefix(b"\n") if after_return else piece
        after_return = piece.endswith(b"\r")
        yield data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def _refuse_long_lines(data: bytes, name: str) -> None:
    start = 0
    while len(data) - start > limits.LINE_BYTES:
        start = data.rfind(b"\n", start, start + limits.LINE_BYTES + 1) + 1
        if not start:
            raise InputError(
                f"{name} has a line of over {limits.LINE_BYTES:,} bytes, which is the limit. "
                "A flow file has one flow per line."
            )


def _last_record_end(data: bytes) -> int:
    """The end of the last line, or of a slightly earlier one where that one is inside quotes."""
    last = cut = data.rfind(b"\n") + 1
    quotes = data.count(b'"', 0, cut) if b'"' in data else 0
    for _ in range(RECORD_LINES):
        if quotes % 2 == 0:
            return cut
        end, cut = cut, data.rfind(b"\n", 0, cut - 1) + 1
        quotes -= data.count(b'"', cut, end)
    return last
