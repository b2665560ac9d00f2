from datetime import datetime

import polars as pl
import pytest
import yaml

from ids_pipeline.errors import InputError
from ids_pipeline.flows.rules import Rules
from ids_pipeline.flows.schema import FILE, LABEL, TIME
from ids_pipeline.stages.data import flows, gated, raw

LABELS = ["Label", "Cat", "Sub_Cat"]
OUTSIDE = {"label": "Outsider", "source": "203.0.113.0/24"}


def labels(rules, otherwise=None, **columns):
    return Rules.model_validate({"rules": rules, "otherwise": otherwise}).apply(pl.DataFrame(columns))


def test_addresses_of_both_kinds_match_at_either_end():
    found = labels(
        [{"label": "x", "address": ["10.0.0.0/30", "2001:db8::/32"]}],
        "rest",
        source=["10.0.0.3", "10.0.0.4", "::1", "2001:DB8::5", "::ffff:10.0.0.1", "nonsense"],
        destination=["10.9.9.9", "10.9.9.9", "2001:db8::9", None, "::1", "10.9.9.9"],
    )
    assert found["label"].to_list() == ["x", "rest", "x", "x", "x", None]


def test_every_condition_must_hold_and_the_end_is_excluded():
    rule = {"label": 1, "port": [23, "80-81"], "start": "2030-01-01 11:00+01:00", "end": "2030-01-01 12:00"}
    hours, ports = [9, 10, 11, 11, 12], [23.0, 23.0, 81.0, 82.0, 80.0]
    found = labels([rule], destination_port=ports, time=[datetime(2030, 1, 1, hour) for hour in hours])
    assert found["label"].to_list() == [None, "1", "1", None, None]


def test_only_rules_of_different_classes_conflict():
    rules = [{"label": "a", "port": "1-3"}, {"label": "a", "port": 2}, {"label": "b", "port": "3-4"}]
    assert labels(rules, "rest", destination_port=[2, 3, 4]).rows() == [
        ("a", None),
        (None, "rule 1 says a and rule 3 says b"),
        ("b", None),
    ]


@pytest.fixture
def cell(home, make_run):
    def make(rules=None, **data):
        if rules:
            (home.root / "rules.yaml").write_text(yaml.safe_dump(rules))
        return make_run(home, "own", data={"files": "data", "rules": rules and "rules.yaml"} | data).cells[0]

    return make


def test_rules_label_unlabelled_files_and_leave_labels_alone(home, put, week, cell):
    put(home, "data/0.csv", week(0).head(400))
    own = week(1).head(400).drop(LABELS)
    put(home, "data/1.csv", own)
    outside = own["Src_IP"].str.starts_with("203.")
    both = (outside & (own["Dst_Port"] == "23")).sum()
    made = cell({"rules": [OUTSIDE, {"label": "Telnet", "source": "203.0.113.0/24", "port": 23}]})
    rows = flows(made, "train").collect()
    assert rows.filter(pl.col(FILE) == "0.csv")[LABEL].to_list() == week(0)["Cat"].head(400).to_list()
    assert rows.filter(pl.col(FILE) == "1.csv")[LABEL].to_list() == ["Outsider"] * (outside.sum() - both)
    assert gated(made).rejected == {"conflicting rules": both, "unlabelled": (~outside).sum()}
    assert f"{both} flows are left out because rule 1 says Outsider and rule 2" in raw(made).summary["notes"][1]
    assert gated(cell({"rules": [OUTSIDE], "otherwise": "Normal"})).rows_kept == 800


@pytest.mark.parametrize("data", [{}, {"label": "verdict"}, {"target": "category"}])
def test_rules_fill_placeholders_or_add_the_column(home, put, week, cell, data):
    put(home, "data/0.csv", week(0).head(300).drop(LABELS).with_columns(Label=pl.lit("NeedManualLabel")))
    assert gated(cell({"rules": [OUTSIDE], "otherwise": "Normal"}, **data)).columns.classes == ("Normal", "Outsider")


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"label": "x"}, "needs an address"),
        ({"label": "x", "source": "10.0.0.300"}, "rules.0.source"),
        ({"label": "x", "port": 70000}, "ranges such as"),
        ({"label": "x", "sorce": "10.0.0.1"}, "Did you mean 'source'"),
        ({"label": "x", "destination": "10.0.0.1"}, "no column for the destination"),
    ],
)
def test_bad_rules_are_explained(home, put, week, cell, rule, message):
    put(home, "data/0.csv", week(0).head(20).drop(*LABELS, "Dst_IP"))
    with pytest.raises(InputError, match=message):
        raw(cell({"rules": [rule]}))


def test_the_window_ends_at_the_newest_flow(home, put, week, cell):
    put(home, "data/0.csv", week(0, 300).drop("Flow_Duration"))
    for number in (1, 2):
        put(home, f"data/{number}.csv", week(number, 300))
    made = cell(window_days=10)
    kept = flows(made, "train", times=True).collect()[TIME]
    times = pl.concat([week(1, 300), week(2, 300)])["Timestamp"].str.to_datetime("%d/%m/%Y %I:%M:%S %p")
    assert kept.to_list() == [time for time in times if (times.max() - time).total_seconds() <= 10 * 86400]
    assert 300 < len(kept) < 600
    assert [file["file"] for file in raw(made).summary["files"]] == ["1.csv", "2.csv"]
