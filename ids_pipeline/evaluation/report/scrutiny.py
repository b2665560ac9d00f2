"""The sections on how far the score can be trusted."""

import polars as pl

from ids_pipeline.evaluation.report import charts
from ids_pipeline.evaluation.report.blocks import Blocks, Checks, Plot, Table, filled, led_by
from ids_pipeline.evaluation.report.material import Material

_MOST_ARMS = 24
SEARCH_AXES = {
    "selection": ("Subsets tried", "Best score, less the size penalty"),
    "tuning": ("Trials", "Best validation score"),
}


def audit(material: Material) -> Blocks:
    """Data audit"""
    yield "The audit only reports: no choice of features, parameters or threshold depends on it."
    yield Checks(material.tables["audit_findings"].select("passed", "detail").rows())
    signals = material.tables["feature_signals"].sort("lone_score", descending=True, nulls_last=True)
    yield Table("feature_signals", "Each feature's balanced accuracy alone, and its shift", signals, folded=True)


def inflation(material: Material) -> Blocks:
    """Inflation"""
    if (table := material.tables.get("inflated_scores")) is None:
        return
    yield (
        "Only the first row is a result. The others are inflated on purpose: each takes one shortcut that is common "
        "in published work, with the same features, parameters and decision rule."
    )
    scored = table.drop_nulls("accuracy")
    names = [
        f"inflated: {name}" if inflated else name for name, inflated in scored.select("protocol", "inflated").rows()
    ]
    series = {"Accuracy": scored["accuracy"].to_list(), "Macro-F1": scored["macro_f1"].to_list()}
    yield Plot("inflated_scores", "The honest score and the inflated ones", charts.bars(names, series, "", "{:.3f}"))
    yield Table(
        "shortcuts", "What each shortcut does, or why it does not apply", table.select("protocol", "detail")[1:]
    )
    rows = led_by(
        scored.drop("detail"),
        "protocol",
        "inflated",
        "accuracy",
        "macro_f1",
        "accuracy_gain",
        "macro_f1_gain",
        "builds_on",
    )
    yield Table("inflated_scores", "Gains are over the protocol that a shortcut builds on", rows)


def comparison(material: Material) -> Blocks:
    """Comparison"""
    if (table := material.tables.get("comparisons")) is None:
        return
    yield from material.notes("comparison")
    for number, arms in enumerate(table.filter(pl.col("rank") <= _MOST_ARMS).partition_by("target"), 1):
        figure = charts.intervals(
            arms["arm"].to_list(), arms["test_score"], arms["low"], arms["high"], f"Test {material.metric}"
        )
        yield Plot(f"comparison_{number}", f"{arms['target'][0]}: 95% intervals, in order of validation score", figure)
    yield from _convergence(material)
    caption = "Means over the seeds. Stability is 1 when every seed selects the same features, and about 0 at random."
    main = table.select("target", "arm", "validation_score", "test_score", "low", "high", "features", "stability")
    yield Table("standings", caption, filled(main))
    yield Table("comparisons", "The same in full", table, folded=True)
    if (tests := material.tables.get("paired_tests")) is not None:
        caption = "Paired tests on the same test rows, with Holm's correction"
        rows = led_by(tests, "target", "arm", "against", "verdict", "difference", "adjusted_p_value")
        yield Table("paired_tests", caption, rows)


def _convergence(material: Material) -> Blocks:
    if (table := material.tables.get("convergence")) is None:
        return
    for number, rows in enumerate(table.partition_by("target", "stage"), 1):
        target, stage = rows["target"][0], rows["stage"][0]
        apart = rows.select(pl.col("search").n_unique().over("arm").max()).item() > 1
        curves = rows.partition_by("arm", "search")[:_MOST_ARMS]
        named = {curve["arm"][0] + f": {curve['search'][0]}" * apart: curve for curve in curves}
        figure, _ = charts.progress(named, *SEARCH_AXES[stage])
        yield Plot(f"convergence_{number}", f"{target}: convergence of {stage}, averaged over the seeds", figure)
