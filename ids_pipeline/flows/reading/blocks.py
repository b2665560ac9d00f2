"""Text in any encoding and with any line ends, as blocks of whole UTF-8 lines that end in LF."""

import codecs
import re
from collections.abc import Iterator
from itertools import islice

from ids_pipeline.errors import InputError
from ids_pipeline.flows.reading import limits
from ids_pipeline.flows.reading.containers import Stream

BLOCK_BYTES = 16 << 20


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
    decoder, wide = None, stream.head.count(0) > len(stream.head) / 10
    while piece := stream.read(BLOCK_BYTES):
        if decoder is None and (wide or not piece.isascii()):
            decoder = codecs.getincrementaldecoder(_encoding(piece, wide, stream.name))(errors="replace")
        yield decoder.decode(piece).replace("\ufeff", "").encode() if decoder else piece


def _encoding(piece: bytes, wide: bool, name: str) -> str:
    from charset_normalizer import from_bytes

    if wide:  # Flows are mostly ASCII, whose zero bytes tell the byte order.
        return "utf_16_le" if piece[1:512:2].count(0) > piece[:512:2].count(0) else "utf_16_be"
    accents = islice(re.finditer(rb"[\x80-\xff]+(?=[\0-\x7f])", piece), 500)
    matches = from_bytes(b"".join(each[0] + b" " for each in accents), cp_isolation=["utf_8", "cp1252"], threshold=100)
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
    for _ in range(limits.RECORD_LINES):
        if quotes % 2 == 0:
            return cut
        end, cut = cut, data.rfind(b"\n", 0, cut - 1) + 1
        quotes -= data.count(b'"', cut, end)
    return last
