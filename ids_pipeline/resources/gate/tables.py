"""The tables that suites validate."""

import re
from collections.abc import Callable
from pathlib import Path

import polars as pl

from ids_pipeline.errors import InputError, suggestion
from ids_pipeline.flows.schema import LABEL, Cleaned, ColumnProfile
from ids_pipeline.resources.gate.suites import Suite

PORT_NAME = re.compile(r"((^|[^a-z])(s|d|ds|src|dst)?port|id\.(orig|resp)_p)$", re.IGNORECASE)
COLUMNS = pl.Schema(
    dict.fromkeys(["name", "kind", "schema_kind", "absent_from"], pl.String)
    | dict.fromkeys(["kept", "label", "identifier", "varies", "port"], pl.Boolean)
    | dict.fromkeys(["missing_share", "invalid_share", "minimum", "maximum", "levels"], pl.Float64)
)


def write_table(suite: Suite, cleaned: Cleaned, rows: Callable[[], pl.LazyFrame], path: Path) -> None:
    """Write the suite's table as Parquet; of `flows`, only the class and the columns that the suite names."""
    flows = suite.meta.table == "flows"
    table = rows() if flows else SUMMARIES[suite.meta.table](cleaned).lazy()
    present = table.collect_schema().names()
    _require_columns(suite, present, cleaned.dropped)
    named = {LABEL, *(name for rule in suite.expectations for name in rule.columns())}
    table.select(pl.nth([place for place, name in enumerate(present) if name in named or not flows])).sink_parquet(path)


def _require_columns(suite: Suite, present: list[str], dropped: dict[str, str]) -> None:
    rules = [rule for rule in suite.expectations if rule.type != "expect_column_to_exist"]
    for name in (name for rule in rules for name in rule.columns() if name not in present):
        advice = f"Cleaning dropped it: {dropped[name]}." if name in dropped else suggestion(name, present)
        raise InputError(f"{suite.path}: the table `{suite.meta.table}` has no column {name!r}. {advice}")


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def _columns(cleaned: Cleaned) -> pl.DataFrame:
    kinds = {feature.name: feature.kind for feature in cleaned.columns.features}

    def row(column: ColumnProfile) -> dict[str, object]:
        return column.model_dump() | {
            "schema_kind": kinds.get(column.name, "absent"),
            "kept": column.name in cleaned.columns.kept,
            "label": column.name == cleaned.columns.label,
            "port": bool(PORT_NAME.search(column.name)),
            "missing_share": _share(column.missing, cleaned.rows_kept),
            "invalid_share": _share(column.invalid, cleaned.rows_kept),
        }

    return pl.DataFrame([row(column) for column in cleaned.profile], schema=COLUMNS)


def _classes(cleaned: Cleaned) -> pl.DataFrame:
    rows = [
        (name, name in cleaned.columns.benign, count, _share(count, cleaned.rows_kept))
        for name, count in sorted(cleaned.class_rows.items())
    ]
    schema = {"name": pl.String, "benign": pl.Boolean, "rows": pl.Int64, "share": pl.Float64}
    return pl.DataFrame(rows, schema=schema, orient="row")


def _dataset(cleaned: Cleaned) -> pl.DataFrame:
    rejected, features = sum(cleaned.rejected.values()), len(cleaned.columns.features)
    unlabelled = sum(rows for reason, rows in cleaned.rejected.items() if reason.startswith("unlabelled"))
    row = {
        "layout": cleaned.columns.layout,
        "features": features,
        "rows_read": cleaned.rows_read,
        "rows_kept": cleaned.rows_kept,
        "rows_unaccounted": cleaned.rows_read - cleaned.rows_kept - rejected,
        "rejected_share": _share(rejected - unlabelled, cleaned.rows_read),
        "test_rejected_share": cleaned.test_rejected_share,
        "unlabelled_share": _share(unlabelled, cleaned.rows_read),
        "missing_share": _share(sum(column.missing for column in cleaned.profile), cleaned.rows_kept * features),
        "rejections": ", ".join(f"{reason} ({rows:,})" for reason, rows in cleaned.rejected.items()),
    }
    return pl.DataFrame([row])


SUMMARIES = {"columns": _columns, "classes": _classes, "dataset": _dataset}
