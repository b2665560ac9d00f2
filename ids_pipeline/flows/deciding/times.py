"""Reading when flows began. Only what needs the order of flows asks, so only that is refused an unclear time."""

import polars as pl

from ids_pipeline.errors import InputError
from ids_pipeline.flows.layouts import Layout
from ids_pipeline.flows.schema import FILE, LINE, TIME

WRITTEN = (
    r"(?i)^(?P<first>\d{1,4})[-/.](?P<second>\d\d?)[-/.](?P<third>\d{1,4})"
    r"(?:[T_ ,]+(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<seconds>\d\d(?:[.,]\d+)?))?\s*(?P<half>[AP]M)?"
    r"\s*(?:Z|UTC|GMT|(?P<sign>[-+])(?P<zone_hours>\d\d):?(?P<zone_minutes>\d\d)?)?)?$"
)
PARTS = "__time_parts"
ADVICE = "Write times as 2024-01-31 13:45:00, or as seconds since 1970."


def read_times(rows: pl.LazyFrame, column: str, layout: Layout) -> pl.LazyFrame:
    """Add `TIME`, read from a column of text; null where that is no time."""
    text = pl.col(column).str.strip_chars()
    parted = rows.with_columns(text.str.extract_groups(WRITTEN).alias(PARTS))
    written = _written(_day_first(parted, column, layout), layout.afternoon_before)
    return parted.with_columns(pl.coalesce(_epoch(text), written).alias(TIME)).drop(PARTS)


def with_times(rows: pl.LazyFrame, column: str, layout: Layout) -> pl.LazyFrame:
    """The same, and every row must have a time."""
    timed = read_times(rows, column, layout)
    unread = timed.filter(pl.col(TIME).is_null()).select(FILE, LINE, column).head(1).collect()
    for file, line, value in unread.iter_rows():
        raise InputError(f"{file}, line {line}: {value or ''!r} is not a time. {ADVICE}")
    return timed


def _text(name: str) -> pl.Expr:
    return pl.col(PARTS).struct.field(name)


def _part(name: str) -> pl.Expr:
    return _text(name).cast(pl.Int64, strict=False)


def _year_last() -> pl.Expr:
    return _text("first").str.len_bytes() <= 2


def _day_first(rows: pl.LazyFrame, column: str, layout: Layout) -> bool:
    first, second = _part("first"), _part("second")
    examples = {"day": first > 12, "month": second > 12, "either": first != second}
    found = rows.filter(_year_last()).select(
        pl.col(column).filter(rule).first().alias(n) for n, rule in examples.items()
    )
    day, month, either = found.collect().row(0)
    if day and month:
        raise InputError(f"The times mix day-first ({day!r}) and month-first ({month!r}) dates. {ADVICE}")
    if either and not (day or month) and layout.day_first is None:
        raise InputError(
            f"The time {either!r} could have the day or the month first, and no other row tells. "
            f"{ADVICE} Or add a layout with `day_first`."
        )
    return bool(day or (layout.day_first and not month))


def _epoch(text: pl.Expr) -> pl.Expr:
    """Seconds, or thousandths, millionths or billionths of one, as the size tells."""
    value = text.cast(pl.Float64, strict=False)
    scale = pl.when(value < 1e11).then(1e6).when(value < 1e14).then(1e3).when(value < 1e17).then(1.0).otherwise(1e-3)
    microseconds = pl.when(value.is_between(0, 1e20)).then((value * scale).round())
    return microseconds.cast(pl.Int64, strict=False).cast(pl.Datetime("us"))


def _written(day_first: bool, afternoon_before: int) -> pl.Expr:
    first, second, third = _part("first"), _part("second"), _part("third")
    day, month = (first, second) if day_first else (second, first)
    year = pl.when(third < 70).then(third + 2000).when(third < 100).then(third + 1900).otherwise(third)
    iso = pl.when(_year_last()).then(pl.concat_str(year, month, day, separator="-"))
    date = iso.otherwise(pl.concat_str(first, second, third, separator="-")).str.to_date("%Y-%m-%d", strict=False)
    return date.cast(pl.Datetime("us")) + pl.duration(microseconds=_clock(afternoon_before))


def _clock(afternoon_before: int) -> pl.Expr:
    """Microseconds since midnight, in UTC where the time names a zone."""
    hour, minute, half = _part("hour").fill_null(0), _part("minute").fill_null(0), _text("half").str.to_uppercase()
    afternoon = (half == "PM") | (half.is_null() & _year_last() & hour.is_between(1, afternoon_before - 1))
    hours = pl.when(afternoon).then(hour % 12 + 12).when(half == "AM").then(hour % 12).otherwise(hour)
    zone = (_part("zone_hours") * 60 + _part("zone_minutes").fill_null(0)).fill_null(0)
    minutes = hours * 60 + minute + pl.when(_text("sign") == "-").then(zone).otherwise(-zone)
    seconds = _text("seconds").str.replace(",", ".").cast(pl.Float64, strict=False).fill_null(0)
    return pl.when((hour < 24) & (minute < 60) & (seconds < 61)).then(
        ((minutes * 60 + seconds) * 1e6).round().cast(pl.Int64)
    )
