import polars as pl
import pytest

from ids_pipeline.errors import InputError
from ids_pipeline.flows.batches import conform, read_batches
from ids_pipeline.flows.reading import blocks, frames
from ids_pipeline.flows.schema import Column

COLUMNS = [Column(name="Bytes", key="bytes", kind="number"), Column(name="proto", key="proto", kind="category")]


def test_every_data_row_comes_back_in_order(table, write, layouts, with_column, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 300)
    table = with_column(table, " src_ip", lambda place, _: f"00{place}")
    table[3][1], table[4][0], table[5][1] = "oops", "not asked for", "inf"
    table[40].append(table[41].pop())
    batches = list(read_batches(write([*table[:20], [], table[0], *table[20:]]), COLUMNS, layouts))
    rows = pl.concat(batches)
    assert len(batches) > 3
    assert rows.columns == ["src_ip", "Bytes", "proto", "__line", "__status"]
    assert rows["__line"].to_list() == [*range(2, 21), *range(23, 64)]
    assert rows.filter(pl.col("__status") != "ok").rows() == [
        ("002", None, None, 4, "not a number: Bytes is 'oops'"),
        (None, None, None, 43, "wrong number of fields: 6 fields where 5 are expected"),
        (None, None, None, 44, "wrong number of fields: 4 fields where 5 are expected"),
    ]
    assert rows["Bytes"][3:5].to_list() == [float(table[4][1]), None]


def test_files_and_frames_give_the_training_values(table, write, read, layouts, tmp_path, monkeypatch):
    monkeypatch.setattr(frames, "CHUNK_VALUES", 250)
    path = write(table)
    trained, frame = read(path), pl.read_csv(path).drop("label")
    frame.write_parquet(tmp_path / "a.parquet")
    columns = trained.schema.features
    for rows in (
        pl.concat(read_batches(path, columns, layouts)),
        pl.concat(read_batches(tmp_path / "a.parquet", columns, layouts)),
        conform(frame, columns, layouts),
        conform(frame.cast(pl.String), columns, layouts),
    ):
        assert rows.select(trained.features).equals(trained.rows.select(trained.features))


def test_all_missing_columns_are_listed(write, layouts):
    with pytest.raises(InputError, match="lacks 2 of 2 columns: Bytes, proto"):
        list(read_batches(write("a,b\n1,2\n"), COLUMNS, layouts))


@pytest.mark.parametrize(("rows", "expected"), [("", []), ("5,-\n", [(5, "-")]), ("5,6\n", [(5, "6")])])
def test_no_row_or_one_is_enough(rows, expected, write, layouts):
    (batch,) = read_batches(write("bytes,proto\n" + rows), COLUMNS, layouts)
    assert batch.select("Bytes", "proto").rows() == expected
    assert batch.dtypes[:2] == [pl.Float32, pl.String]


def test_headerless_rows_need_no_label(write, layouts):
    columns = [Column(name="src_bytes", key="srcbytes", kind="number")]
    (batch,) = read_batches(write([[0, "tcp", "http", "SF", 77, *[0] * 36]]), columns, layouts)
    assert batch.rows() == [(77, 1, "ok")]
