"""The section on false-alarm budgets and on attacks that training lacks."""

import polars as pl

from ids_pipeline.evaluation.report import charts
from ids_pipeline.evaluation.report.blocks import Blocks, Plot, Table, filled
from ids_pipeline.evaluation.report.material import Material
from ids_pipeline.search.calibration.notes import percent

_MOST_ATTACKS = 40
_FURTHER = {
    "calibrations": "How the budget is spent on benign training flows",
    "novelty_candidates": "Ways to share the budget, judged on training rows",
}


def alarms(material: Material) -> Blocks:
    """False alarms and unseen attacks"""
    yield from material.notes("model")
    yield from _budgets(material.tables["operating_points"])
    yield from _by_name(material.tables["unseen_attacks"])
    yield from material.notes("unseen")
    if "leave_one_out" in material.tables:
        yield from _left_out(material.tables["leave_one_out"])
    if "transfer" in material.tables:
        yield Table("transfer", "The unchanged detector on other data", material.tables["transfer"])
    for name, caption in _FURTHER.items():
        if name in material.tables:
            yield Table(name, caption, material.tables[name], folded=True)


def _budgets(points: pl.DataFrame) -> Blocks:
    yield (
        "A budget's threshold is set on benign flows from the training side, and its rates are measured on the test "
        f"rows. Precision and alerts are for a network where {percent(points['prevalence'][0])} of flows are attacks."
    )
    budgets = pl.Series("budget", [percent(budget) if budget else "none" for budget in points["budget"]])
    main = points.select(budgets, "deployed", "detection_rate", "false_alarm_rate", "precision", "alerts_per_million")
    yield Table("budgets", "Detection at each false-alarm budget", main)
    if "enough_flows" in points.columns and (thin := budgets.filter(~points["enough_flows"]).to_list()):
        yield f"There are too few benign flows to set a threshold for {' or '.join(thin)}."
    yield Table("operating_points", "The same in full, and for the classifier alone", filled(points), folded=True)


def _by_name(attacks: pl.DataFrame) -> Blocks:
    unseen = attacks.filter(seen=False).sort("test_rows", descending=True).head(_MOST_ATTACKS)
    if unseen.height:
        names = [f"{name} ({rows:,})" for name, rows in unseen.select("name", "test_rows").rows()]
        figure = charts.bars(names, {"Recall": unseen["recall"].to_list()}, "Share that raised an alert", "{:.0%}")
        yield Plot("unseen_attacks", "Attacks that training lacks, with their test rows", figure)
    yield Table("unseen_attacks", "Recall by attack name", attacks.sort("seen", "name"), folded=True)


def _left_out(attacks: pl.DataFrame) -> Blocks:
    shown = attacks.head(_MOST_ATTACKS)
    series = {"The detector": shown["recall"].to_list(), "Its classifier alone": shown["classifier_recall"].to_list()}
    figure = charts.bars(shown["attack"].to_list(), series, "Share that raised an alert", "{:.0%}")
    yield Plot("leave_one_out", "Each attack when the pipeline is run without it", figure)
    yield Table("leave_one_out", "Leave-one-attack-out figures", attacks, folded=True)
