import pytest

from ids_pipeline.errors import InputError
from ids_pipeline.flows.reading import limits


def relabelled(table, *labels):
    return [table[0], *([*row[:3], labels[place % len(labels)]] for place, row in enumerate(table[1:]))]


def test_spellings_of_a_class_are_merged(table, write, read):
    spelled = ["Web Attack - XSS", "Web Attack - XSS", " web attack – xss ", "Web Attack \ufffd XSS"]
    found = read(write(relabelled(table, "Normal", "Normal", *spelled)))
    assert found.cleaned.class_rows == {"Normal": 20, "Web Attack - XSS": 40}
    assert found.cleaned.repairs == {"label spellings": 20}


def test_placeholders_are_unlabelled_and_never_benign(table, write, read):
    found = read(write(relabelled(table, "normal", "dos", "No Label", "NeedManualLabel", "Unknown", "")))
    assert found.cleaned.class_rows == {"dos": 10, "normal": 10}
    assert found.cleaned.rejected == {"unlabelled": 40}
    assert found.rejected["line"][:2].to_list() == [4, 5]


@pytest.mark.parametrize(
    ("labels", "given", "benign"),
    [
        (["BENIGN", "dos"], (), ("BENIGN",)),
        (["0.0", "1"], (), ("0",)),
        (["False", "True"], (), ("False",)),
        (["cam", "bulb", "dos"], ("CAM", "bulb"), ("bulb", "cam")),
        (["Unknown", "dos"], ("Unknown",), ("Unknown",)),
        (["-1", "1"], ("1",), ("1",)),
    ],
)
def test_benign_classes(labels, given, benign, table, write, read):
    assert read(write(relabelled(table, *labels)), benign=given).schema.benign == benign


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        (["cam", "dos"], {}, "--benign; the classes are cam, dos"),
        (["0", "1", "2"], {}, "--benign; the classes are 0, 1, 2"),
        (["normal"], {}, "Every row has the class normal"),
        (["normal", "benign"], {}, "Every class is benign"),
        ([""], {}, r"All 60 rows are rejected \(unlabelled\).*line 2"),
        (["cam", "dos"], {"benign": "can"}, "Did you mean 'cam'"),
        (["normal", "dos"], {"label": "lable"}, "Did you mean 'label'"),
        (["normal", "dos"], {"target": "binary"}, "no target 'binary'.*--label"),
        (["normal", "dos"], {"keep": "label"}, "which is the label"),
        (["normal", "dos"], {"drop": "byte"}, "Did you mean 'bytes'"),
        (["normal", "dos"], {"drop": "bytes", "keep": "Bytes"}, "both"),
        (["normal", "dos"], {"drop": ["bytes", "duration", "proto"]}, "No feature is left"),
    ],
)
def test_refusals_say_what_to_do(labels, options, message, table, write, read):
    with pytest.raises(InputError, match=message):
        read(write(relabelled(table, *labels)), **options)


def test_a_label_with_another_name_has_to_be_named(table, write, read):
    table[0][3] = "verdict"
    with pytest.raises(InputError, match="Name it with --label"):
        read(write(table))
    assert read(write(table), label="Verdict").schema.label == "verdict"


def test_classes_are_limited(table, write, read, monkeypatch):
    monkeypatch.setattr(limits, "CLASSES", 10)
    with pytest.raises(InputError, match=r"'bytes' has \d+ different values"):
        read(write(table), label="bytes")


def test_test_files_are_conformed_and_decide_nothing(table, write, read, with_column):
    train = write(with_column(table, "flag", lambda *_: 0))
    other = with_column(relabelled(table, "BENIGN", "DOS", "worm"), "flag", lambda place, _: place)
    other[0][0], other[5][1] = " DURATION", "oops"
    found = read(train, test=[write([row[::-1] for row in other], "test.csv")])
    assert found.cleaned.model_copy(update={"test_rejected_share": 0}) == read(train).cleaned
    assert found.test["__label"][:3].to_list() == ["normal", "dos", "worm"]
    assert found.test.schema == found.rows.schema
    assert found.test.height == 59


@pytest.mark.parametrize(("kept", "message"), [(slice(2, 4), "2 of 3 columns: duration, bytes"), (slice(3), "label")])
def test_a_test_file_that_lacks_columns_is_refused(kept, message, table, write, read):
    with pytest.raises(InputError, match=rf"b\.csv lacks .*{message}"):
        read(write(table), test=[write([row[kept] for row in table], "b.csv")])


def test_the_gate_is_told_which_training_file_lacks_a_feature(table, write, read):
    found = read(write(table), write([row[2:] for row in table], "b.csv"))
    assert [column.absent_from for column in found.cleaned.profile] == ["b.csv", "b.csv", None]
