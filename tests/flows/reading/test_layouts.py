import json

import pytest

from ids_pipeline.errors import InputError
from ids_pipeline.flows.layouts import load_layouts

OWN = """
columns: [duration, bytes, proto, verdict]
aliases: {bytes: octets}
headerless: {widths: [4], values: {proto: tcp|udp|-}}
targets:
  category: {columns: verdict, classes: {fine: [normal, Unknown]}}
benign: fine
"""


def kdd_rows(*labels):
    return [[n, "tcp", "http", "SF", *[n % 4] * 37, *labels[n % len(labels)]] for n in range(12)]


@pytest.mark.parametrize(
    ("options", "classes"),
    [
        ({}, ("dos", "normal", "r2l")),
        ({"target": "binary"}, ("attack", "normal")),
        ({"target": "subcategory"}, ("normal", "smurf", "worm")),
        ({"label": "label"}, ("normal.", "smurf.", "worm.")),
    ],
)
def test_kdd99_targets(options, classes, write, read):
    found = read(write(kdd_rows(["normal."], ["smurf."], ["worm."])), **options)
    assert (found.schema.layout, found.schema.classes) == ("kdd99", classes)
    assert found.rows.select("__name", "__target_category", "__target_binary").row(1) == ("smurf", "dos", "attack")


def test_a_first_row_that_is_cut_short_is_counted(write, read):
    rows = kdd_rows(["normal", 20], ["smurf", 3])
    found = read(write([["Exported flows"], rows[0][:9], *rows]))
    assert (found.schema.layout, found.rejected["line"].to_list()) == ("nsl-kdd", [2])


def test_cic_ton_iot(layouts, write, read):
    names = layouts["cic-ton-iot"].columns
    rows = [[*[n % 5] * (len(names) - 2), n % 2, ["Benign", "xss"][n % 2]] for n in range(12)]
    found = read(write([names, *rows]))
    assert (found.schema.layout, found.schema.label, found.cleaned.dropped["Label"]) == (
        "cic-ton-iot",
        "Attack",
        "another label column",
    )


def test_a_swapped_unsw_pair_is_refused(write, read):
    header = "dur,proto,service,state,spkts,dpkts,sbytes,dbytes,attack_cat\n"
    rows = ["1,tcp,-,FIN,1,1,1,1,Normal\n", "2,udp,-,INT,1,1,1,1,DoS\n"]
    small = write(header + "".join(rows) * 41_166, "training-set.csv")
    large = write(header + "".join(rows) * 87_670 + rows[0], "testing-set.csv")
    with pytest.raises(InputError, match=r"swapped.*Train on testing-set\.csv and test on training-set\.csv"):
        read(small, test=[large])
    assert read(large, test=[small]).test.height == 82_332


def test_zeek_json_reads_like_its_tab_separated_form(layouts, write, read):
    names = [*layouts["zeek-conn"].columns, "label"]
    records = [
        dict.fromkeys(names[14:15] + names[16:20], n % 4)
        | {"ts": 1.7e9 + n, "uid": f"C{n}", "proto": "tcp", "label": ["Benign", "Malicious"][n % 2]}
        | ({"service": "http", "duration": n / 8, "local_orig": True} if n % 3 else {})
        for n in range(12)
    ]
    lines = ["\t".join(str(record.get(name, "-")).replace("True", "T") for name in names) for record in records]
    tabbed = read(write("\n".join(["#separator \\x09", "\t".join(["#fields", *names]), "#types\tx", *lines, "#close"])))
    found = read(write("\n".join(map(json.dumps, records))))
    assert found.values == tabbed.values
    assert found.cleaned == tabbed.cleaned


def test_one_file_adds_a_layout(table, write, read, layouts):
    own = load_layouts(write(OWN, "layouts/sensor.yaml").parent)
    table[1][3] = "Unknown"
    found = read(
        write(table[1:]), write([["verdict", "proto", "Octets", "duration"], table[2][::-1]], "b"), layouts=own
    )
    assert (found.schema.layout, found.schema.benign) == ("sensor", ("fine",))
    assert found.cleaned.class_rows == {"Web Attack": 21, "dos": 20, "fine": 20}
    assert own.digest != layouts.digest == load_layouts(None).digest


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("colums: [a]", r"own\.yaml.*Did you mean 'columns'"),
        ("columns: [a", r"own\.yaml cannot be read as YAML"),
        ("- a", r"own\.yaml must hold keys"),
        ("extends: iotid2", "Did you mean 'iotid20'"),
        ("extends: own", "cannot extend 'own'"),
        ("headerless: {widths: [1], values: {a: '('}}", r"headerless\.values\.a"),
        ("downloads: {../x: {url: 'https://a', sha256: b}}", "downloads"),
    ],
)
def test_a_bad_layout_names_its_fault(content, message, write):
    with pytest.raises(InputError, match=message):
        load_layouts(write(content, "layouts/own.yaml").parent)


@pytest.mark.parametrize("options", [{}, {"label": "label"}])
def test_a_layout_survives_lost_columns_and_a_rewritten_label(options, layouts, write, read):
    names = [*layouts["netflow-v2"].columns[3:20], "label"]
    rows = [[*[n % 5] * 17, ["normal", "xss", "dos"][n % 3]] for n in range(12)]
    found = read(write([names, *rows]), **options)
    assert (found.schema.layout, found.schema.classes) == ("netflow-v2", ("dos", "normal", "xss"))
    assert found.rows["__target_binary"][:3].to_list() == ["normal", "Attack", "Attack"]
