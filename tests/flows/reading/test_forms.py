"""Every form of a file gives the rows of the plain one, or a message that names the cause."""

import bz2
import gzip
import io
import json
import lzma
import tarfile
import zipfile

import polars as pl
import pyarrow
import pytest

from ids_pipeline.errors import InputError
from ids_pipeline.flows.reading import blocks, limits


def text(table, separator=",", end="\n"):
    return "".join(separator.join(row) + end for row in table)


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def zstd(data):
    return pyarrow.compress(data, "zstd", asbytes=True)


def parquet(table):
    content = io.BytesIO()
    pl.read_csv(text(table).encode()).write_parquet(content)
    return content.getvalue()


def tar(data):
    content, member = io.BytesIO(), tarfile.TarInfo("a.csv")
    member.size = len(data)
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(data))
    return content.getvalue()


def arff(table):
    attributes = "".join(f"@ATTRIBUTE '{name}' string\n" for name in table[0])
    return f"% made up\n@relation flows\n{attributes}@data\n" + text([[*row[:3], f"'{row[3]}'"] for row in table[1:]])


FORMS = {
    "gz": lambda t: gzip.compress(text(t).encode()),
    "zst": lambda t: zstd(text(t).encode()),
    "zst in two frames": lambda t: zstd(text(t[:9]).encode()) + zstd(text(t[9:]).encode()),
    "bz2": lambda t: bz2.compress(text(t).encode()),
    "xz": lambda t: lzma.compress(text(t).encode()),
    "zip from a Mac": lambda t: zipped({"flows": text(t), "__MACOSX/._flows": b"\0\5\x16\7"}),
    "zip of two files": lambda t: zipped(
        {"a/1.csv": text(t[:9]), "a/2.gz": gzip.compress(text(t[:1] + t[9:]).encode())}
    ),
    "parquet": parquet,
    "parquet in gz": lambda t: gzip.compress(parquet(t)),
    "tabs": lambda t: text(t, "\t"),
    "bars": lambda t: text(t, "|"),
    "semicolons": lambda t: text(t, ";"),
    "decimal commas": lambda t: text(t, ";").replace(".", ","),
    "quoted decimal commas": lambda t: text([[f'"{cell.replace(".", ",")}"' for cell in row] for row in t]),
    "padding": lambda t: text(t, " , "),
    "quotes": lambda t: text([[f'"{cell}"' for cell in row] for row in t]),
    "BOM": lambda t: text(t).encode("utf-8-sig"),
    "UTF-16": lambda t: text(t, "\t", "\r\n").encode("utf-16"),
    "UTF-16 BE with BOM": lambda t: ("\ufeff" + text(t)).encode("utf-16-be"),
    "UTF-16 without BOM": lambda t: text(t).encode("utf-16-le"),
    "CRLF": lambda t: text(t, end="\r\n"),
    "CR": lambda t: text(t, end="\r"),
    "no last line end": lambda t: text(t).rstrip(),
    "titles": lambda t: "Flow export\nSite A, May, all hosts\n\n" + text(t),
    "padded titles": lambda t: "Flow export,,,\n,,,\n" + text(t),
    "Excel's separator line": lambda t: "sep=;\n" + text(t, ";"),
    "blank rows": lambda t: text(t[:9]) + "\n,,,\n  \n" + text(t[9:]) + "\n\n",
    "files joined with cat": lambda t: text(t[:9]).encode("utf-8-sig") + text(t[:1] + t[9:]).encode("utf-8-sig"),
    "duplicated column": lambda t: text([[*row, row[1]] for row in t]),
    "trailing separator": lambda t: text(t, end=",\n"),
    "trailing separator on rows": lambda t: text(t[:1]) + text(t[1:], end=",\n"),
    "trailing separator on header": lambda t: text(t[:1], end=",\n") + text(t[1:]),
    "row names from R": lambda t: text(t[:1]) + text([[f'"{n}"', *row] for n, row in enumerate(t[1:], 1)]),
    "JSON lines": lambda t: pl.read_csv(text(t).encode()).write_ndjson(),
    "ARFF": arff,
}


@pytest.mark.parametrize("form", FORMS)
def test_form_gives_the_rows_of_the_plain_file(form, table, write, read):
    found = read(write(FORMS[form](table), "no extension"))
    assert found.features == table[0][:3]
    assert found.values == [(pytest.approx(float(a)), float(b), c, d) for a, b, c, d in table[1:]]
    assert found.cleaned.rows_read == 60


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_accents_survive_even_after_many_plain_blocks(encoding, table, write, read, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 256)
    table[-1][3] = "Déni – lent"
    assert read(write(text(table).encode(encoding))).values[-1][-1] == "Déni – lent"


def test_lines_are_counted_across_blocks_titles_and_quoted_line_breaks(table, write, read, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 101)
    for row in table[1:41]:
        row[2] = '"a,\r\n""b"""'
    table[50] = table[50][:2]
    found = read(write("Title\r\n" + text(table, end="\r\n")))
    assert found.rows["proto"][:40].unique().to_list() == ['a,\n"b"']
    assert found.rejected.rows() == [("flows.csv", 92, "wrong number of fields", "2 fields where 4 are expected")]


def test_a_short_and_a_long_row_do_not_cancel_out(table, write, read):
    table[5].append(table[9].pop())
    assert read(write(table)).rejected["line"].to_list() == [6, 10]


def test_stray_quotes_swallow_no_rows(table, write, read):
    table[3][2], table[7][2], table[9][2] = '"tcp', '5" disk', '"udp'
    assert read(write(table)).rows["proto"].gather([2, 6, 8]).to_list() == ['"tcp', '5" disk', '"udp']


def test_repairs_are_counted(table, write, read):
    found = read(write("Title\n" + text(table[:9]) + "\n\n" + text(table[:1] + table[9:])))
    assert found.cleaned.repairs == {"title lines": 1, "blank lines": 2, "repeated headers": 1}


def test_broken_json_lines_are_rejected(table, write, read):
    lines = FORMS["JSON lines"](table).splitlines()
    lines[4], lines[6] = lines[4][:20], "[1]"
    assert read(write("\n".join(lines))).rejected.select("line", "reason").rows() == [
        (5, "not a JSON object"),
        (7, "not a JSON object"),
    ]


REFUSALS = {
    "is empty": lambda t: "\n\n",
    "no header": lambda t: text(t[1:]),
    "not a table": lambda t: "one\ntwo\nthree\n",
    "There are no rows": lambda t: text(t[:1]),
    "gz.*cut short": lambda t: gzip.compress(text(t).encode())[:-30],
    "Truncated.*cut short": lambda t: zstd(text(t).encode())[:-30],
    "zip file.*cut short": lambda t: zipped({"a": text(t)})[:-30],
    "PAR1.*cut short": lambda t: parquet(t)[:-30],
    "Save it as CSV": lambda t: zipped({"[Content_Types].xml": "<a/>"}),
    "tar file": lambda t: tar(text(t).encode()),
    "packet capture": lambda t: b"\xd4\xc3\xb2\xa1\2\0\4\0",
    "git lfs pull": lambda t: "version https://git-lfs.github.com/spec/v1\n",
    "one object per line": lambda t: json.dumps([dict(zip(t[0], t[1], strict=True))]),
    "2,001 columns": lambda t: text([[f"c{n}" for n in range(2001)], ["1"] * 2001]),
    "line of over": lambda t: text(t) + "x" * 2_000_000,
    "no commas": lambda t: '"\na"\n',
    "mostly not rows": lambda t: text(t) + "\n" * 600_000,
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_refusal_names_the_file_and_the_cause(cause, table, write, read):
    with pytest.raises(InputError, match=cause) as refusal:
        read(write(REFUSALS[cause](table), "flows.gz"))
    assert "flows.gz" in str(refusal.value)


@pytest.mark.parametrize("pack", [zstd, lambda data: zipped({"a": data})])
def test_unpacked_size_is_limited(pack, table, write, read, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    monkeypatch.setattr(limits, "EXPANSION", 50)
    with pytest.raises(InputError, match="unpacks to over 50 times"):
        read(write(pack(text(table[:2] + table[1:2] * 50_000).encode())))
