import json
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import polars as pl
import pytest
import yaml
from pydantic import ValidationError

from ids_pipeline.errors import InputError, PipelineError
from ids_pipeline.flows.schema import Cleaned, Column, ColumnProfile, Schema
from ids_pipeline.resources.gate import GateRunner, GateSettings, suite_files, validate
from ids_pipeline.resources.gate.suites import read_suite

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "expectations"
SHIPPED = suite_files(GateSettings(), [FOLDER])
MANUAL = (ROOT / "docs" / "gate.md").read_text()
FLOWS = pl.LazyFrame(
    {
        "Flow_Duration": pl.Series([5, 2e8, 3e8, None], dtype=pl.Float32),
        "Protocol": [6.0, 6.0, 17.0, 6.0],
        "service": ["http", "<i>ssh</i>", None, "dns"],
        "unread": ["a", "b", "c", "d"],
        "__label": ["normal", "dos", "dos", "normal"],
    }
).with_columns(pl.col("unread").cast(pl.Int8))  # Reading this column raises an error.


def feature(name="bytes", **changes):
    sound = {"kind": "number", "missing": 0, "invalid": 0, "minimum": 0, "maximum": 9, "levels": None}
    return ColumnProfile(name=name, **sound | {"varies": True, "identifier": False} | changes)


def cleaned(*profile, classes=None, benign=("normal",), kept=(), rejected=None, **changes):
    profile, classes, rejected = profile or (feature(),), classes or {"normal": 60, "dos": 40}, rejected or {}
    features = tuple(Column(name=column.name, key=column.name, kind=column.kind) for column in profile)
    schema = Schema(layout="generic", features=features, label="y", classes=tuple(classes), benign=benign, kept=kept)
    rows = sum(classes.values())
    counts = {"class_rows": classes, "rows_kept": rows, "rows_read": rows + sum(rejected.values())}
    whole = Cleaned(columns=schema, profile=profile, dropped={"id": "counter"}, rejected=rejected, repairs={}, **counts)
    return whole.model_copy(update=changes)


def no_rows():
    raise AssertionError("only `flows` suites read rows")


def expect(kind, **kwargs):
    return {"type": f"expect_{kind}", "kwargs": kwargs}


def suite(folder, *expectations, table="flows"):
    path = folder / "mine.json"
    path.write_text(json.dumps({"name": "mine", "meta": {"table": table}, "expectations": expectations}))
    return [path]


@pytest.fixture(scope="module")
def runner():
    with closing(GateRunner()) as runner:
        yield runner


FEATURELESS = cleaned(profile=(), columns=cleaned().columns.model_copy(update={"features": ()}))
FAULTS = {
    "names_are_unique": (cleaned(feature(), feature()), True, "'bytes'"),
    "kinds_match_the_schema": (cleaned(profile=(feature(kind="category"),)), True, "'bytes'"),
    "files_have_every_feature": (cleaned(feature(absent_from="b.csv")), True, "'bytes' ('b.csv')"),
    "label_is_not_a_feature": (cleaned(feature("y")), True, "'y'"),
    "no_identifiers": (cleaned(feature(), feature("ip", identifier=True)), True, "fails for 'ip'. "),
    "no_constant_columns": (cleaned(*(feature(f"c{n}", varies=False) for n in range(25))), True, "'c9' and 15 more"),
    "few_missing_numbers": (cleaned(feature(missing=96)), False, "'bytes' (0.96)"),
    "not_mostly_infinite": (cleaned(feature(missing=91, invalid=91)), True, "'bytes' (0.91)"),
    "few_infinite_values": (cleaned(feature(missing=26, invalid=26)), False, "'bytes' (0.26)"),
    "minimum_fits_float32": (cleaned(feature(minimum=-1e39)), True, "-1e+39"),
    "maximum_fits_float32": (cleaned(feature(maximum=1e39)), True, "1e+39"),
    "no_negative_measurements": (cleaned(feature(minimum=-32)), False, "'bytes' (-32)"),
    "ports_are_in_range": (cleaned(feature(maximum=7e4), feature("Dst_Port", maximum=7e4)), False, "for 'Dst_Port'"),
    "two_classes_or_more": (cleaned(classes={"normal": 50}), True, "'normal'"),
    "not_too_many_classes": (cleaned(classes={str(n): 20 for n in range(101)}), True, "found 101"),
    "has_a_benign_class": (cleaned(benign=()), True, "--benign"),
    "has_an_attack_class": (cleaned(benign=("normal", "dos")), True, "'dos', 'normal'"),
    "classes_have_enough_rows": (cleaned(classes={"normal": 50, "worm": 1}), False, "'worm' (1)"),
    "has_features": (FEATURELESS, True, "found 0"),
    "has_enough_rows": (cleaned(classes={"normal": 5, "dos": 4}), True, "found 9"),
    "every_row_is_accounted_for": (cleaned(rows_read=103), True, "found 3"),
    "not_mostly_missing": (cleaned(feature(missing=81)), True, "found 0.81"),
    "not_too_many_rejected_rows": (cleaned(rejected={"too few fields": 12}), True, "too few fields (12)"),
    "not_too_many_rejected_test_rows": (cleaned(test_rejected_share=0.2), True, "found 0.2"),
    "few_rejected_rows": (cleaned(rejected={"too few fields": 2}), False, "too few fields (2)"),
    "not_mostly_unlabelled": (cleaned(rejected={"unlabelled: Unknown": 950}), True, "Unknown (950)"),
    "few_unlabelled_rows": (cleaned(rejected={"unlabelled": 100}), False, "found 0.5"),
}
FILE_OF = {rule.meta.name: path for path in SHIPPED for rule in read_suite(path).expectations}


def test_sound_data_passes_every_shipped_check(runner, tmp_path):
    text = feature("service", kind="category", minimum=None, maximum=None, levels=4, missing=99)
    data = cleaned(feature("duration", missing=75), feature(minimum=-1), text)
    checks = runner.validate(data, no_rows, SHIPPED, tmp_path)
    assert {check.name: check.passed for check in checks} == dict.fromkeys(FAULTS, True)
    assert [path.name for path in tmp_path.rglob("*")] == ["docs", "index.html"]


@pytest.mark.parametrize("name", FAULTS)
def test_every_shipped_check_can_fail_and_says_why(runner, tmp_path, name):
    data, blocking, evidence = FAULTS[name]
    (check,) = (check for check in runner.validate(data, no_rows, [FILE_OF[name]], tmp_path) if check.name == name)
    assert (check.suite, check.passed, check.blocking) == (FILE_OF[name].stem, False, blocking)
    assert evidence in check.detail
    assert check.detail.endswith(f"edit expectations/{FILE_OF[name].name}.")


@pytest.mark.parametrize(
    ("data", "failing"),
    [
        (cleaned(feature(), feature("ip", identifier=True, varies=False, missing=99, invalid=99), kept=("ip",)), []),
        (cleaned(feature(identifier=True), kept=("bytes",)), []),
        (cleaned(feature(kind="category", minimum=None, maximum=None, levels=2)), []),
        (cleaned(rejected={"unlabelled": 100}), ["few_unlabelled_rows"]),
        (FEATURELESS, ["has_features"]),
    ],
    ids=["kept", "all kept", "no numbers", "half unlabelled", "no features"],
)
def test_edge_cases_fail_only_their_own_check(runner, tmp_path, data, failing):
    assert [check.name for check in runner.validate(data, no_rows, SHIPPED, tmp_path) if not check.passed] == failing


def test_the_manuals_example_works_for_one_experiment(runner, tmp_path):
    home = tmp_path / "expectations"
    (home / "lab").mkdir(parents=True)
    (home / "lab" / "tcp.json").write_text(re.search(r"```json\n(.*?)```", MANUAL, re.S)[1])
    settings = GateSettings(**yaml.safe_load(re.search(r"```yaml\n(.*?)```", MANUAL, re.S)[1])["gate"])
    assert suite_files(GateSettings(), [home, FOLDER]) == SHIPPED
    checks = runner.validate(cleaned(), lambda: FLOWS, suite_files(settings, [home, FOLDER]), tmp_path)
    assert [check.detail for check in checks if not check.passed] == [
        "A TCP flow should last at most two minutes (max_value 120000000), but this fails for 1 of 3 rows, with values "
        "such as 2e+08. Check the meter's flow timeout. To change the rule, edit expectations/lab/tcp.json."
    ]


def test_bare_expectations_get_distinct_names_and_keep_their_order(runner, tmp_path):
    labels = expect("column_values_to_be_in_set", column="__label", value_set=["normal", "dos"])
    mean = expect("column_mean_to_be_between", column="Protocol", max_value=7) | {"severity": "info"}
    rules = [labels, mean, labels, expect("column_to_exist", column="ttl"), expect("table_row_count_to_equal", value=4)]
    checks = runner.validate(cleaned(), lambda: FLOWS, suite(tmp_path, *rules), tmp_path)
    assert [check.passed for check in checks] == [True, False, True, False, True]
    assert len({check.name for check in checks}) == 5
    assert "found 8.75" in checks[1].detail
    assert not checks[1].blocking


def when(condition):
    return expect("column_values_to_not_be_null", column="Protocol", row_condition=condition)


@pytest.mark.parametrize(
    ("rule", "advice"),
    [
        (expect("column_values_to_be_betwen", column="Protocol"), "Did you mean 'expect_column_values_to_be_between'"),
        (expect("column_values_to_be_between", column="Protocol", maximum=1), "maximum"),
        (expect("column_values_to_be_between", column="service", min_value=1), "same type"),
        (expect("column_values_to_match_regex", column="service", regex="("), "expectation 1"),
        (expect("column_values_to_not_be_null", column="protocol"), "Did you mean 'Protocol'"),
        (expect("column_values_to_not_be_null", column="id"), "dropped it: counter"),
        (expect("column_to_exist", column="service") | {"severty": "warning"}, "severty"),
        (expect("table_column_count_to_equal", value=2), "table `columns`"),
        (when("Protocol > 1"), "could run code"),
        (when({"type": "or", "conditions": [{"type": "pass_through", "pass_through_filter": "True"}]}), "type"),
        (when({"type": "nullity", "column": {"name": "a`b"}, "is_null": True}), "could run code"),
    ],
)
def test_a_broken_expectation_is_bad_input_not_failed_data(runner, tmp_path, rule, advice):
    with pytest.raises(InputError, match=rf"mine\.json.*{advice}"):
        runner.validate(cleaned(), lambda: FLOWS, suite(tmp_path, rule), tmp_path)


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (b'{"name": "x",\n}', "line 2"),
        (b"\xff\x80\x81", "not a JSON suite"),
        (b"[]", "not a JSON suite"),
        (b'{"expectations": [{"type": "x"}]}', "meta.table.*columns, classes, dataset or flows"),
        (b'{"meta": {"table": "flows"}, "expectations": []}', "at least 1"),
    ],
)
def test_a_broken_file_is_named(tmp_path, content, advice):
    (tmp_path / "mine.json").write_bytes(content)
    with pytest.raises(InputError, match=rf"mine\.json.*{advice}"):
        validate(cleaned(), no_rows, [tmp_path / "mine.json"], tmp_path)


def test_data_docs_stand_alone_and_keep_data_as_text(runner, tmp_path):
    kinds = ["values", "distinct_values", "most_common_value"]
    mine = suite(tmp_path, *(expect(f"column_{k}_to_be_in_set", column="service", value_set=["<u>"]) for k in kinds))
    data = cleaned(feature("<i>id</i>", identifier=True), classes={"normal": 50, "<i>worm</i>": 1})
    runner.validate(data, lambda: FLOWS, [*SHIPPED, *mine], tmp_path)
    page = (tmp_path / "docs" / "index.html").read_text()
    assert all(f"&lt;i&gt;{text}" in page for text in ("id", "worm", "ssh"))
    assert "Observed Value" in page
    assert not re.search(r"<i>|<u>|&amp;lt;|https?://|src=|<link", page)
    assert str(tmp_path / "docs") not in page


def test_a_suite_in_the_home_applies_to_all_and_wins_over_the_shipped_one(tmp_path):
    (tmp_path / "lab").mkdir()
    for name in ("labels.json", "mine.json", "._mine.json", "lab/labels.json"):
        (tmp_path / name).touch()
    folders = [tmp_path, FOLDER]
    others = {path for path in SHIPPED if path.stem != "labels"} | {tmp_path / "mine.json"}
    assert set(suite_files(GateSettings(), folders)) == others | {tmp_path / "labels.json"}
    assert set(suite_files(GateSettings(suites=["*", "lab/labels"]), folders)) == others | {
        tmp_path / "lab/labels.json"
    }
    assert suite_files(GateSettings(suites="mine.json"), folders) == [tmp_path / "mine.json"]
    with pytest.raises(InputError, match="Did you mean 'labels'"):
        suite_files(GateSettings(suites="lables"), folders)


@pytest.mark.parametrize("names", ["../x", "lab/../../x", "/x", "..\\x", "C:x", []])
def test_names_stay_inside_the_folder(names):
    with pytest.raises(ValidationError, match=r"outside expectations/|at least one"):
        GateSettings(suites=names)


def test_a_dead_worker_is_an_error_and_is_replaced(tmp_path, capfd):
    def kill_the_worker():
        runner._worker.kill()
        return FLOWS

    mine = suite(tmp_path, expect("column_distinct_values_to_be_in_set", column="__label", value_set=["dos"]))
    with closing(GateRunner()) as runner:
        with pytest.raises(PipelineError, match="without a verdict"):
            runner.validate(cleaned(), kill_the_worker, mine, tmp_path)
        assert "found 'normal'" in runner.validate(cleaned(), lambda: FLOWS, mine, tmp_path)[0].detail
    assert capfd.readouterr() == ("", "")


def test_warming_is_light_and_the_worker_ends_with_its_parent():
    parent = """
import os, sys
from ids_pipeline.resources.gate import GateRunner
runner = GateRunner()
runner.warm()
worker = runner._worker
runner.warm()
print(worker is runner._worker, {"great_expectations", "polars", "pandas", "numpy"} & set(sys.modules), flush=True)
os._exit(0)
"""
    # The worker shares the parent's stderr, so capturing it returns only once both have ended.
    ended = subprocess.run([sys.executable, "-c", parent], capture_output=True, text=True, timeout=60, check=True)
    assert (ended.stdout, ended.stderr) == ("True set()\n", "")
