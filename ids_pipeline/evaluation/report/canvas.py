"""The look of the report's figures, and saving them."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from textwrap import fill
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from ids_pipeline.evaluation.sketch import printable

BLUE, ORANGE, GREY = "#1d5fa8", "#d9730d", "#8a939e"
WIDTH = 4.6
"""In inches: at this size a figure's text can be read on a phone."""

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "axes.formatter.useoffset": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "ids-pipeline",
    "font.size": 9,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "axes.titlesize": 9.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
    "grid.color": "#e6e9ed",
    "axes.prop_cycle": cycler(color=[BLUE, ORANGE, "#1b9e77", "#b5338a", "#56b4e9", "#7a5c00", "#444444", "#c7b42c"]),
}


@contextmanager
def style() -> Iterator[None]:
    """A name in a script that the font lacks shows as boxes in a PNG; in an SVG the reader's own fonts draw it."""
    with rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font|Matplotlib currently does not support")
        yield


def blank(height: float = 3.3, width: float = WIDTH, **labels: Any) -> tuple[Figure, Axes]:
    figure = Figure((width, height), layout="constrained")
    return figure, figure.add_subplot(**labels)


def save(figure: Figure, folder: Path, name: str, marks: list[str]) -> None:
    if marks:
        figure.suptitle(
            fill(printable("; ".join(marks)), 70, max_lines=1), color=ORANGE, fontsize=8, x=0.99, ha="right"
        )
    folder.mkdir(parents=True, exist_ok=True)
    figure.savefig(folder / f"{name}.png", dpi=150)
    figure.set_layout_engine("none")
    figure.savefig(folder / f"{name}.svg", metadata={"Date": None})
