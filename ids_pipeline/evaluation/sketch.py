"""A confusion matrix as plain SVG: every run can afford it, where importing matplotlib takes half a second."""

from collections.abc import Iterator
from html import escape

import numpy as np

from ids_pipeline.models.confusion import Confusion

_WIDTH, _HEIGHT, _MARGIN = 58, 26, 180
_MOST_CLASSES = 40
_LONGEST_NAME = 28


def confusion_svg(names: list[str], matrix: Confusion, title: str) -> str:
    """Each row is shaded by its own total."""
    rows, shown = largest(matrix)
    width, height = max(_MARGIN + _WIDTH * (len(shown) + 2), 480), _MARGIN + _HEIGHT * len(rows) + 10
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" '
        f'font-size="11"><rect width="100%" height="100%" fill="white"/>'
        f'<text x="8" y="18" font-size="13">{escape(title)}</text>{"".join(_marks(names, matrix, rows, shown))}</svg>'
    )


def largest(matrix: Confusion) -> tuple[np.ndarray, np.ndarray]:
    """The rows and the columns that a figure has room for. A class that is only predicted has no row."""
    columns = np.sort(np.argsort(-matrix.support, kind="stable")[:_MOST_CLASSES])
    return columns[matrix.support[columns] > 0], columns


def printable(name: str) -> str:
    """SVG cannot hold control characters."""
    return "".join(letter if letter.isprintable() else " " for letter in name)


def shortened(name: str) -> str:
    name = printable(name)
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 7]}…{name[-6:]}"


def _marks(names: list[str], matrix: Confusion, rows: np.ndarray, columns: np.ndarray) -> Iterator[str]:
    for place, column in enumerate(columns):
        corner = f"{_MARGIN + _WIDTH * (place + 0.4)} {_MARGIN - 6}"
        yield f'<text transform="translate({corner}) rotate(-45)">{escape(shortened(names[column]))}</text>'
    for line, row in enumerate(rows):
        y = _MARGIN + _HEIGHT * line
        yield f'<text x="{_MARGIN - 6}" y="{y + 17}" text-anchor="end">{escape(shortened(names[row]))}</text>'
        for place, count in enumerate(matrix.counts[row, columns]):
            yield _cell(_MARGIN + _WIDTH * place, y, count, count / matrix.support[row])


def _cell(x: int, y: int, count: float, share: float) -> str:
    ink = "white" if share > 0.6 else "black" if count else "silver"
    return (
        f'<rect x="{x}" y="{y}" width="{_WIDTH}" height="{_HEIGHT}" fill="#1d5fa8" fill-opacity="{share:.2f}" '
        f'stroke="#ddd"/><text x="{x + _WIDTH / 2}" y="{y + 17}" text-anchor="middle" fill="{ink}">{count:,.0f}</text>'
    )
