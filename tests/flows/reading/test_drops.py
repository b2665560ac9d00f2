import pytest

DROPPED = {
    "Src IP": (lambda n, row: n % 7, "identifier: the flow's source"),
    "client": (lambda n, row: f"10.0.0.{n % 7}", "identifier: addresses"),
    "v6": (lambda n, row: f"fe80::{n % 7}", "identifier: addresses"),
    "station": (lambda n, row: f"aa:bb:cc:00:11:0{n % 7}", "identifier: addresses"),
    "tuple": (lambda n, row: f"10.0.0.{n % 7}-10.0.0.9-80-6", "identifier: addresses"),
    "seen": (lambda n, row: f"2024-05-0{n % 7 + 1} 10:00:00", "identifier: times"),
    "began": (lambda n, row: 1_700_000_000.25 + n % 7, "identifier: times"),
    "no": (lambda n, row: 1000 + 9 * n, "identifier: a row counter"),
    "shuffled": (lambda n, row: n * 7 % 60, "identifier: a row counter"),
    "token": (lambda n, row: f"C{n * 7919:x}z", "identifier: a new value in almost every row"),
    "code": (lambda n, row: len(row[3]), "recoding of the label"),
    "bad": (lambda n, row: int(row[3] != "normal"), "recoding of another target"),
    "tool": (lambda n, row: "Normal" if row[3] == "normal" else f"kit {n % 4}", "another label column"),
    "attack": (lambda n, row: n % 2, "another label column"),
    "zero": (lambda n, row: 0, "constant"),
    "empty": (lambda n, row: "", "constant"),
}
KEPT = {
    "Dst Port": lambda n, row: [80, 443][n % 2],
    "separates": lambda n, row: n % 5 + 100 * (row[3] == "normal"),
    "almost": lambda n, row: int(row[3] != "normal" or n == 0),
    "sometimes": lambda n, row: 1 if n % 7 else "",
    "large": lambda n, row: 1_000_000_000 + n * 7919 % 50 * 20_000_000,
    "version": lambda n, row: f"1.2.{n % 4}",
}


@pytest.mark.parametrize("name", DROPPED)
def test_column_is_dropped_with_its_reason(name, table, write, read, with_column):
    value, reason = DROPPED[name]
    assert read(write(with_column(table, name, value))).cleaned.dropped == {name: reason}


@pytest.mark.parametrize("name", KEPT)
def test_feature_is_kept(name, table, write, read, with_column):
    assert name in read(write(with_column(table, name, KEPT[name]))).features


@pytest.mark.parametrize("name", ["client", "code", "zero"])
def test_keep_overrides_and_is_recorded(name, table, write, read, with_column):
    found = read(write(with_column(table, name, DROPPED[name][0])), keep=[name, "bytes"])
    assert (found.features[-1], found.schema.kept, found.cleaned.dropped) == (name, (name,), {})
    assert found.cleaned.profile[-1].identifier == (name == "client")


def test_a_second_column_with_the_labels_name_is_no_feature(table, write, read):
    table = [[*row, row[3] if place != 5 else "other"] for place, row in enumerate(table)]
    assert read(write(table)).cleaned.dropped == {"label.1": "another label column"}


def test_counters_that_restart_in_each_file_are_found(table, write, read, with_column):
    table = with_column(table, "no", lambda n, _: n)
    assert "no" in read(write(table), write(table, "b.csv")).cleaned.dropped


def test_constants_identifiers_and_roles_stay_in_the_rows(table, write, read, with_column):
    for name in ("Src IP", "zero", "Dst Port", "began"):
        table = with_column(table, name, KEPT.get(name) or DROPPED[name][0])
    found = read(write(table))
    assert found.schema.roles == {"source": "Src IP", "destination_port": "Dst Port", "time": "began"}
    assert found.rows.select("zero", "Src IP", "began", "__file", "__line").row(1) == (
        0,
        "1",
        "1700000001.25",
        "flows.csv",
        3,
    )
