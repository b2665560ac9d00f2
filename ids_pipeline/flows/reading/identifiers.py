"""Telling the columns that name a flow from those that describe it."""

import polars as pl

from ids_pipeline.flows.layouts import Layout, Layouts

ENOUGH_ROWS = 30
OCTET = r"(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"
IPV4 = rf"{OCTET}(?:\.{OCTET}){{3}}"
IPV6_OR_MAC = r"(?:[0-9a-f]{1,4}[:-]){5,7}[0-9a-f]{1,4}|[0-9a-f:]*::[0-9a-f:]*"
PATTERNS = {
    "addresses": rf"(?i)(?:^|[^\w.]){IPV4}(?:$|[^\w.])|^(?:{IPV6_OR_MAC})$",
    "times": r"^\d{4}[-/]\d\d?[-/]\d\d?|^\d\d?[-/.]\d\d?[-/.]\d{4}\b|\b\d\d?:\d\d(?::\d\d)?\b",
}
EPOCHS = (9e8, 2.2e9)
"""From 1998 to 2039, in seconds."""


def by_name(layout: Layout, layouts: Layouts) -> dict[str, str]:
    """The keys of a layout's identifiers, each with what it holds."""
    roles = {role: names for role, names in layout.roles.items() if role != "destination_port"}
    named = {
        key: f"the flow's {role.replace('_', ' ')}" for role, names in roles.items() for key in layouts.keys(names)
    }
    return dict.fromkeys(layouts.keys(layout.identifiers), "by its name") | named


def by_form(text: pl.Series) -> str | None:
    """What a sample of a column holds, if that makes it an identifier."""
    values = text.str.strip_chars()
    values = values.filter(~values.is_in(["", "-"]))
    if values.is_empty():
        return None
    numbers = values.cast(pl.Float64, strict=False)
    if numbers.count() >= 0.9 * values.len():
        return "times" if _are_epochs(numbers) else None
    if held := next(
        (what for what, rule in PATTERNS.items() if values.str.contains(rule).sum() >= 0.9 * len(values)), None
    ):
        return held
    words = values.filter(values.str.contains(r"[A-Za-z]") & ~values.str.contains(r"^(0x|[-+]?[\d.,]+[eE ])"))
    return "a new value in almost every row" if words.n_unique() >= max(ENOUGH_ROWS, 0.9 * text.len()) else None


def is_counter(text: pl.Series) -> bool:
    """Whole numbers that never repeat, and either rise or leave few gaps."""
    numbers = text.str.strip_chars().cast(pl.Float64, strict=False)
    if numbers.count() < ENOUGH_ROWS or (numbers % 1 != 0).any() or numbers.n_unique() < numbers.len():
        return False
    return numbers.is_sorted() or _span(numbers) <= 2 * numbers.len()


def _are_epochs(numbers: pl.Series) -> bool:
    low, high = EPOCHS
    units = (unit for unit in (1, 1e3, 1e6, 1e9) if numbers.is_between(low * unit, high * unit).all())
    return any(0 < _span(numbers) < 0.2 * low * unit for unit in units)


def _span(numbers: pl.Series) -> float:
    return float(numbers.to_frame().select(pl.first().max() - pl.first().min()).item())
