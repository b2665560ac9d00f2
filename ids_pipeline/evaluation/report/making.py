"""The sections on how the detector was made."""

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from ids_pipeline.evaluation.convergence import comparable, convergence
from ids_pipeline.evaluation.report import charts
from ids_pipeline.evaluation.report.blocks import Blocks, Checks, Code, Plot, Table, filled, led_by, pairs
from ids_pipeline.evaluation.report.canvas import GREY, ORANGE
from ids_pipeline.evaluation.report.material import Material
from ids_pipeline.evaluation.report.scrutiny import SEARCH_AXES
from ids_pipeline.models.families import FAMILIES

_MOST_NAMES = 40
_CORRELATED_ROWS = 10_000


def data(material: Material) -> Blocks:
    """Data and gate"""
    cleaned, tables = material.summaries["clean"], material.tables
    checks = pl.DataFrame(cleaned["checks"], {"name": pl.String, "passed": pl.Boolean, "detail": pl.String})
    yield (
        f"The layout is {cleaned['layout']} and the label column is {cleaned['label']!r}. "
        f"Of {cleaned['rows_read']:,} rows in the training files, {cleaned['rows_rejected']:,} are rejected. "
        f"Cleaning leaves {cleaned['features']} features, and the data meets "
        f"{checks['passed'].sum()} of the gate's {checks.height} expectations."
    )
    if warnings := checks.filter(passed=False).select("passed", "detail").rows():
        yield Checks(warnings)
    counts = tables["class_counts"].pivot("side", index="class", values="rows").fill_null(0).sort("class")
    yield Table("class_counts", "Rows on each side of the split", counts)
    if "dropped_columns" in tables:
        yield Table(
            "dropped_columns", "Dropped columns", tables["dropped_columns"], folded=tables["dropped_columns"].height > 8
        )
    for name, caption in {"rejected": "Rejected rows", "repairs": "Repairs"}.items():
        if cleaned[name]:
            yield pairs(name, caption, cleaned[name], ("kind", "count"))
    yield Table("gate", "The gate's expectations", checks, folded=True)


def balance(material: Material) -> Blocks:
    """Class balance"""
    table, method = material.tables["class_balance"], material.summaries["balanced"]["method"]
    shown = table.sort("real_rows", descending=True).head(_MOST_NAMES)
    series = {"Real rows": shown["real_rows"].to_list()}
    if added := table["synthetic_rows"].sum():
        series["After SMOTE"] = (shown["real_rows"] + shown["synthetic_rows"]).to_list()
    yield {
        "smote": f"SMOTE adds {added:,} training rows. Each fold is balanced on its own; validation rows never are.",
        "weights": "Rare classes get more weight; no rows are added.",
        "none": "The classes are left as they are.",
    }[method]
    figure = charts.bars(shown["class"].to_list(), series, "Training rows (log scale)", "{:,.0f}", log=True)
    yield Plot("class_balance", "Training rows by class", figure)


def features(material: Material) -> Blocks:
    """Features"""
    table, coding = material.tables["selected_features"], material.detector.model.header.coding
    method = material.summaries["features"]["method"]
    yield f"The selector ({method}) keeps {len(coding.names)} of {table.height} features: {', '.join(coding.names)}."
    if curves := {
        c["search"][0]: c for c in convergence(material.tables).filter(stage="selection").partition_by("search")
    }:
        yield Plot("selection", "Convergence of the selection", charts.progress(curves, *SEARCH_AXES["selection"])[0])
    numbers = [name for name in coding.names if name not in coding.levels]
    if len(numbers) > 1:
        cut = f"first {_MOST_NAMES} " if len(numbers) > _MOST_NAMES else ""
        caption = f"Rank correlation of the {cut}selected numeric features in training rows"
        yield Plot("correlation", caption, _correlation(material, numbers[:_MOST_NAMES]))
    yield Table("selected_features", "Every feature, with the reason if it is dropped", table, folded=True)


def _correlation(material: Material, names: list[str]) -> Figure:
    step = max(material.summaries["split"]["rows"]["train"] // _CORRELATED_ROWS, 1)
    ranks = (
        material.train.select(names).gather_every(step).collect(engine="streaming").select(pl.all().rank().fill_null(0))
    )
    with np.errstate(invalid="ignore", divide="ignore"):
        shades = np.corrcoef(ranks.to_numpy().T)
    figure, axes = charts.heat_map(shades, names, names, max(0.15, 2.4 / len(names)), cmap="RdBu_r", vmin=-1, vmax=1)
    figure.colorbar(axes.collections[0], shrink=0.6, aspect=30)
    return figure


def screening(material: Material) -> Blocks:
    """Screening"""
    if (table := material.tables.get("screening")) is not None:
        yield "Untuned families race on growing samples of the training rows. Figures compare only within a round."
        yield Table(
            "screening",
            "Validation figures in each family's last round",
            filled(led_by(table, "rank", "family", "kept")),
        )


def tuning(material: Material) -> Blocks:
    """Tuning"""
    trials, recipe = material.tables["trials"], material.detector.model.header.recipe
    winner, states = trials.filter("winner").row(0, named=True), trials["state"].value_counts().sort("state").rows()
    yield (
        f"Trials: {', '.join(f'{count} {state}' for state, count in states)}. Number {winner['number']} wins, with a "
        f"validation {material.metric} of {winner['value']:.4f}. {winner['reason']}"
    )
    if trials.height > 1:
        yield Plot("tuning", "Tuning history", _history(material, trials))
    if params := FAMILIES[recipe.family].defaults | recipe.params:
        yield pairs("parameters", f"Parameters of the final {recipe.family}", dict(params), ("parameter", "value"))
    yield Table("trials", "Every trial", filled(trials.drop("fold_values", "reason")), folded=True)


def _history(material: Material, trials: pl.DataFrame) -> Figure:
    best = convergence(material.tables).filter(stage="tuning").with_columns(pl.col("step") - 1)
    figure, axes = charts.progress({"Best so far": best}, "Trial", f"Validation {material.metric}")
    steps = trials.with_columns(full=comparable())
    kinds = {
        "Scored in full": (pl.col("full"), ".", GREY),
        "Cut short": (~pl.col("full"), "x", GREY),
        "Winner": (pl.col("winner"), "o", ORANGE),
    }
    for label, (which, marker, colour) in kinds.items():
        if (chosen := steps.filter(which)).height:
            axes.plot(chosen["number"], chosen["value"], marker, color=colour, label=label, markersize=5)
    figure.legend(loc="outside lower center", ncols=4, columnspacing=1)
    return figure


def reproduce(material: Material) -> Blocks:
    """How to reproduce it"""
    yield f"Save these settings as experiments/{material.name}.yaml. Whatever they leave out has its default."
    yield Code(material.settings)
    yield Code(f"ids-pipeline report {material.name}")
    yield "A budget in trials gives the same model again. With a budget in seconds, the machine's speed has a say."
    yield Table("files", "Input files", material.tables["files"].select("role", "file", "rows", "sha256"))
    yield Table("libraries", "Libraries", pl.DataFrame([material.libraries]), tiled=True)
