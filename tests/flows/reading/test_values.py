import polars as pl
import pytest

from ids_pipeline.errors import InputError
from ids_pipeline.flows.reading import blocks, limits


@pytest.fixture(params=[1 << 20, 200], ids=["one block", "many blocks"], autouse=True)
def _block_size(request, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", request.param)


def test_invalid_numbers_become_missing_and_are_counted(table, write, read):
    for row, value in zip(table[41:], ["Infinity", "-inf", "2.8e47", "NaN", "-", "", " ", "n/a"], strict=False):
        row[1] = value
    found = read(write(table))
    assert found.rows["bytes"].null_count() == 8
    assert found.cleaned.repairs == {"infinite or too large numbers": 3, "missing numbers": 5}
    profile = found.cleaned.profile[1]
    assert (profile.missing, profile.invalid, profile.maximum) == (8, 3, found.rows["bytes"].max())


def test_late_fractions_and_hexadecimals_are_numbers(table, write, read):
    table[-2][1], table[-1][1] = "0.5", "0x20"
    assert read(write(table)).rows["bytes"][-2:].to_list() == [0.5, 32]


def test_a_dash_is_a_level_of_a_category(table, write, read):
    assert set(read(write(table)).rows["proto"]) == {"tcp", "udp", "-"}


def test_text_among_numbers_rejects_its_row(table, write, read):
    table[50][1] = "5.864.748"
    found = read(write(table))
    assert found.rejected.rows() == [("flows.csv", 51, "not a number", "bytes is '5.864.748'")]
    assert found.cleaned.rejected == {"not a number": 1}


@pytest.mark.parametrize("damage", ["5.864.{:03}", "{} ms", "{}%", "({})", "{}-", "#DIV/0!", '"1,{:03}"'])
def test_a_mostly_damaged_column_stays_numeric(damage, table, write, read):
    for place, row in enumerate(table[13:]):
        row[1] = damage.format(place)
    found = read(write(table))
    assert found.rows["bytes"].dtype == pl.Float32
    assert found.cleaned.rejected == {"not a number": 48}


def test_a_point_among_decimal_commas_is_not_guessed(table, write, read):
    lines = [";".join(row).replace(".", ",") for row in table]
    lines[30] = "1,5;1.234;tcp;dos"
    assert read(write("\n".join(lines))).rejected["detail"].to_list() == [
        "bytes is '1.234 (a point among decimal commas)'"
    ]


def test_damage_in_a_dropped_column_rejects_nothing(table, write, read):
    table[5][1] = "oops"
    assert read(write(table), drop="bytes").cleaned.rows_kept == 60


@pytest.mark.parametrize(("late", "dtype"), [("http", pl.String), ("7", pl.Float32)])
def test_a_column_that_starts_empty_is_decided_later(late, dtype, table, write, read, with_column):
    found = read(write(with_column(table, "late", lambda place, _: late if place > 50 else "")))
    assert (found.rows["late"].dtype, found.rows["late"].count()) == (dtype, 9)


def test_numbers_in_a_category_have_one_spelling(table, write, read):
    for row in table[1:21]:
        row[2] = "47"
    table[-1][2] = "47.0"
    assert (read(write(table)).rows["proto"] == "47").sum() == 21


@pytest.mark.parametrize("as_test", [False, True])
def test_numbers_in_one_file_and_words_in_another_are_refused(as_test, table, write, read):
    first = write(table)
    second = write([table[0], *([*row[:2], "6", row[3]] for row in table[1:])], "b.csv")
    with pytest.raises(InputError, match=r"'proto' holds numbers in b\.csv and words in flows\.csv"):
        read(first, test=[second]) if as_test else read(first, second)


def test_parquet_types_read_like_their_text(table, write, read, tmp_path):
    frame = pl.read_csv(write(table)).with_columns(
        pl.col("proto").cast(pl.Categorical),
        pl.col("bytes").cast(pl.Decimal(10, 2)),
        up=pl.col("bytes") > 900,
        label=(pl.col("label") != "normal").cast(pl.Float64),
    )
    frame.write_parquet(tmp_path / "a.parquet")
    frame.write_csv(tmp_path / "a.csv")
    found = read(tmp_path / "a.parquet")
    assert found.values == read(tmp_path / "a.csv").values
    assert (found.schema.classes, found.schema.benign) == (("0", "1"), ("0",))


def test_names_that_polars_takes_for_patterns_are_ordinary(table, write, read):
    table[0][:3] = ["^d.*$", "*", "__label "]
    table[0][3] = "class"
    assert read(write(table), label="class", keep="label").features == ["d.*$", "Unnamed: 1", "label"]


def test_levels_are_limited(table, write, read, monkeypatch):
    monkeypatch.setattr(limits, "LEVELS", 2)
    with pytest.raises(InputError, match="'proto' has 3 different words"):
        read(write(table))
