"""Random tables in random forms read back the same, and random damage is never more than bad input."""

import contextlib
import csv
import gzip
import io
import json
import random
import zipfile

import polars as pl
import pytest

from ids_pipeline.errors import InputError
from ids_pipeline.flows.batches import read_batches
from ids_pipeline.flows.reading import blocks
from ids_pipeline.flows.schema import Column

WORDS = ["tcp", "-", "a,b", "x;y", 'say "hi"', "café", "two\nlines", "it's"]
NOISE = [
    b'"',
    b"'",
    b",",
    b";",
    b"\t",
    b"\n",
    b"\r",
    b"\0",
    b"\xff",
    b"\xc3",
    b"#",
    b"{",
    b"\\ud800",
    b"0x",
    b" ",
    b"9" * 50,
]


def random_table(draw):
    kinds = ["number", "number", *draw.choices(["number", "category"], k=draw.randint(1, 5))]
    makers = {
        "number": lambda: draw.choice([draw.randint(-99, 99) / 4, float(draw.randrange(10**6)), None]),
        "category": lambda: draw.choice(WORDS),
    }
    rows = [[0.25, *(makers[kind]() for kind in kinds[1:])] for _ in range(draw.randint(5, 40))]
    return [Column(name=f"col {n}", key=f"col{n}", kind=kind) for n, kind in enumerate(kinds)], rows


def random_form(draw, columns, rows):
    separator, content = draw.choice(",;\t|"), io.StringIO()
    mark = draw.choice(".,") if separator != "," else "."
    quoting, tail = draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), draw.choice([[], [""]])
    writer = csv.writer(content, delimiter=separator, quoting=quoting, lineterminator="\n")
    header = [draw.choice([str.upper, str.title])(column.name) for column in columns] + tail
    writer.writerows([*draw.choice([[], [["An export"], []]]), header])
    for row in rows:
        writer.writerow([str(cell).replace(".", mark) if isinstance(cell, float) else cell for cell in row] + tail)
        writer.writerows(draw.choices([[], [[]], [header]], [20, 1, 1])[0])
    text = content.getvalue().replace("\n", draw.choice(["\n", "\r\n", "\r"]))
    return draw.choice([bytes, gzip.compress])(text.encode(draw.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))


@pytest.mark.parametrize("seed", range(60))
def test_a_table_reads_back_from_any_form(seed, write, layouts, monkeypatch):
    draw = random.Random(seed)
    monkeypatch.setattr(blocks, "BLOCK_BYTES", draw.choice([777, 1 << 20]))
    columns, rows = random_table(draw)
    found = pl.concat(read_batches(write(random_form(draw, columns, rows)), columns, layouts))
    assert found.select(column.name for column in columns).rows() == list(map(tuple, rows))


def samples(table):
    table = [["ts", *table[0]], *([f"2024-05-{n % 28 + 1} 10:00", *row] for n, row in enumerate(table[1:25]))]
    text = "".join(",".join(row) + "\n" for row in table)
    packed, parquet = io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("a.csv"), text)
    pl.read_csv(text.encode()).write_parquet(parquet, compression="uncompressed")
    texts = [
        text,
        text.replace(",", ";").replace(".", ","),
        text.replace("tcp", '"t,c\np"'),
        "#fields\t" + text.replace(",", "\t"),
        "@relation a\n" + "".join(f"@attribute {name} x\n" for name in table[0]) + "@data\n" + text.partition("\n")[2],
        "\n".join(json.dumps(dict(zip(table[0], row, strict=True))) for row in table[1:]),
        "".join(f"{n},tcp,http,SF,{'0,' * 37}{['normal', 'back'][n % 2]},3\n" for n in range(4)),
    ]
    others = [text.encode("utf-16"), gzip.compress(text.encode(), mtime=0), packed.getvalue(), parquet.getvalue()]
    return [each.encode() for each in texts] + others


def damaged(draw, content):
    for _ in range(draw.choice([1, 2, 5, 30])):
        start = draw.randrange(min(len(content), draw.choice([60, 10**6])) + 1)
        end = start + draw.choice([0, 0, 1, 1, 1, 8, 200, 10**6 * (draw.random() < 0.2)])
        content = content[:start] + draw.choice([*NOISE, b"", draw.randbytes(1)]) + content[end:]
    return content


@pytest.mark.parametrize("seed", range(11))
def test_damaged_bytes_are_read_or_refused(seed, table, write, read, layouts):
    draw, originals = random.Random(seed), samples(table)
    original = originals[seed % len(originals)]
    columns = read(write(original)).schema.features
    for _ in range(15):
        path = write(damaged(draw, original))
        with contextlib.suppress(InputError):
            assert all(batch["__line"].is_sorted() for batch in read_batches(path, columns, layouts))
        with contextlib.suppress(InputError):
            assert read(path, times=draw.random() < 0.3).rows["__label"].null_count() == 0
