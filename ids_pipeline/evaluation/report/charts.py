"""The kinds of figure that the report draws."""

from collections.abc import Mapping, Sequence
from textwrap import fill
from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullFormatter, PercentFormatter

from ids_pipeline.evaluation.curves import Curve
from ids_pipeline.evaluation.report.canvas import BLUE, GREY, ORANGE, WIDTH, blank
from ids_pipeline.evaluation.sketch import printable, shortened


def bars(
    names: Sequence[str], series: Mapping[str, Sequence[float]], xlabel: str, form: str, *, log: bool = False
) -> Figure:
    """One bar per name and series, each with its value."""
    figure, axes = blank(
        0.3 + 0.3 * len(series) + len(names) * (0.1 + 0.16 * len(series)),
        xlabel=xlabel,
        xscale="log" if log else "linear",
    )
    thickness = 0.8 / len(series)
    for place, (label, values) in enumerate(series.items()):
        middles = np.arange(len(names)) + thickness * (place + 0.5) - 0.4
        axes.bar_label(axes.barh(middles, values, thickness, label=label), fmt=form, fontsize=7.5, padding=2)
    axes.margins(x=0.16)
    if log:
        axes.set_xlim(left=0.8)
        _plain_log(axes, "{x:,.0f}")
    else:
        axes.set_xticks([])
        axes.spines.bottom.set_visible(False)
    _rows(axes, names)
    if len(series) > 1:
        figure.legend(loc="outside lower right", ncols=len(series))
    return figure


def intervals(names: Sequence[str], middle: pl.Series, low: pl.Series, high: pl.Series, xlabel: str) -> Figure:
    figure, axes = blank(0.8 + 0.42 * len(names), xlabel=xlabel)
    axes.hlines(range(len(names)), low, high, color=GREY)
    axes.plot(middle, range(len(names)), "o")
    axes.grid(axis="x")
    axes.locator_params("x", nbins=4)
    _rows(axes, names)
    return figure


def heat_map(
    shades: np.ndarray, rows: Sequence[str], columns: Sequence[str], cell: float, **look: Any
) -> tuple[Figure, Axes]:
    """`cell` is a column's width in inches."""
    width = max(WIDTH, 2 + cell * len(columns))
    figure, axes = blank(1.6 + min(cell, 0.32) * len(rows), width)
    axes.pcolormesh(np.arange(len(columns)), np.arange(len(rows)), shades, **look)
    slant: dict[str, Any] = {
        "rotation": 45 if cell > 0.25 else 90,
        "ha": "right",
        "va": "center",
        "rotation_mode": "anchor",
    }
    axes.set_xticks(range(len(columns)), map(shortened, columns), **slant)
    axes.set_yticks(range(len(rows)), map(shortened, rows))
    axes.tick_params(length=0, labelsize=8)
    axes.spines[:].set_visible(False)
    axes.invert_yaxis()
    return figure, axes


def confusion(counts: np.ndarray, rows: Sequence[str], columns: Sequence[str], support: np.ndarray) -> Figure:
    shares = counts / support[:, None]
    figure, axes = heat_map(shares, rows, columns, 0.5, cmap="Blues", vmin=0, vmax=1, edgecolor="white")
    for row, column in np.argwhere(counts):
        ink = "white" if shares[row, column] > 0.55 else "black"
        axes.text(column, row, f"{counts[row, column]:,.0f}", ha="center", va="center", color=ink, fontsize=7.5)
    axes.set(xlabel="Predicted", ylabel="True class")
    return figure


def roc(curve: Curve, decision: tuple[float, float]) -> Figure:
    """On a log scale, since only low false-alarm rates are of use. No false alarm at all is drawn at the left edge."""
    least = 0.5 / curve.false_alarms[-1]
    figure, axes = blank(
        xlabel="False-alarm rate", ylabel="Detection rate", xscale="log", title=f"Area {curve.roc_auc:.4f}"
    )
    _curve(
        axes,
        np.r_[0, curve.false_alarm_rate].clip(least),
        np.r_[0, curve.recall],
        (max(decision[0], least), decision[1]),
    )
    _plain_log(axes, lambda rate, place: f"{rate * 100:g}%")
    return figure


def precision_recall(curve: Curve, decision: tuple[float, float | None]) -> Figure:
    figure, axes = blank(
        xlabel="Detection rate", ylabel="Precision of alerts", title=f"Average precision {curve.pr_auc:.4f}"
    )
    _curve(axes, np.r_[0, curve.recall], np.r_[curve.precision[0], curve.precision], decision)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    return figure


def progress(curves: Mapping[str, pl.DataFrame], xlabel: str, ylabel: str) -> tuple[Figure, Axes]:
    """`best` by `step`, one line per key."""
    figure, axes = blank(3 + 0.17 * len(curves), xlabel=xlabel, ylabel=ylabel)
    for place, (name, curve) in enumerate(curves.items()):
        dashes = ("-", "--", ":")[place % 3]
        axes.step(curve["step"], curve["best"], dashes, where="post", label=fill(printable(name), 70, max_lines=1))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid()
    if len(curves) > 1:
        figure.legend(loc="outside lower left")
    return figure, axes


def _curve(axes: Axes, x: np.ndarray, y: np.ndarray, decision: tuple[float, float | None]) -> None:
    axes.plot(x, y, color=BLUE, label="By attack probability")
    axes.plot(*np.array(decision, float), "o", color=ORANGE, label="As the detector decides")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid()
    axes.figure.legend(loc="outside lower center", ncols=2)


def _plain_log(axes: Axes, form: Any) -> None:
    """The usual labels of a log scale are formulas, which are turned off."""
    axes.xaxis.set_major_formatter(form)
    axes.xaxis.set_minor_formatter(NullFormatter())


def _rows(axes: Axes, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), [fill(printable(name), 30, max_lines=3) for name in names], fontsize=8)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
