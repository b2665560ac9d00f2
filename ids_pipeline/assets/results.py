"""Showing artifacts in the Dagster UI."""

import base64
import mimetypes
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import dagster as dg

from ids_pipeline.resources.digests import digest_of
from ids_pipeline.resources.store import Artifact
from ids_pipeline.stages.run import Cell

MOST_ROWS = 200

Results = list[tuple[Cell, Artifact]]


def materialisation(key: dg.AssetKey, results: Results, *, computed: bool) -> dg.MaterializeResult:
    """One artifact is shown in full. Several, from a grid, are one table with a row for each."""
    distinct = {artifact.digest: (cell, artifact) for cell, artifact in reversed(results)}
    if len(distinct) == 1:
        metadata = _metadata(results[0][1])
    else:
        rows = [cell.options | _scalars(artifact.summary) for cell, artifact in reversed(distinct.values())]
        metadata = {"cells": _table(rows)}
    version = dg.DataVersion(digest_of(sorted(distinct)))
    return dg.MaterializeResult(asset_key=key, metadata={"computed": computed} | metadata, data_version=version)


def check_results(key: dg.AssetKey, groups: list[str], results: Results) -> Iterator[dg.AssetCheckResult]:
    artifacts = {artifact.path: artifact for _, artifact in results}.values()
    for group in groups:
        checks = [check for each in artifacts for check in each.summary.get("checks", ()) if check["group"] == group]
        failed = [check for check in checks if not check["passed"]]
        blocking = any(check["blocking"] for check in failed)
        yield dg.AssetCheckResult(
            asset_key=key,
            check_name=group,
            passed=not failed,
            severity=dg.AssetCheckSeverity.ERROR if blocking else dg.AssetCheckSeverity.WARN,
            description=f"{len(checks) - len(failed)} of {len(checks)} passed.",
            metadata={"checks": _table(sorted(checks, key=lambda check: check["passed"]))} if checks else {},
        )


def _metadata(artifact: Artifact) -> dict[str, Any]:
    summary = {key: value for key, value in artifact.summary.items() if key != "checks" and value not in ({}, [])}
    summary = summary.pop("metrics", {}) | summary
    metadata = {key: _value(key, value) for key, value in summary.items()}
    if schema := metadata.pop("schema", None) and artifact.summary["schema"]:
        columns = [dg.TableColumn(name, kind) for name, kind in schema.items()]
        metadata["dagster/column_schema"] = dg.TableSchema(columns)
    figures = [artifact.path / file for file in artifact.files if file.startswith("figures/")]
    metadata |= {f"{figure.stem} (figure)": _image(figure) for figure in sorted(figures, reverse=True)}
    if "docs/index.html" in artifact.files:
        metadata["data_docs"] = dg.MetadataValue.path(artifact.path / "docs" / "index.html")
    return metadata | {"path": dg.MetadataValue.path(artifact.path)}


def _value(key: str, value: Any) -> Any:
    if isinstance(value, dict):
        return _table([{"name": name, "value": each} for name, each in value.items()])
    if isinstance(value, list):
        return _table([each if isinstance(each, dict) else {key: each} for each in value])
    return round(value, 6) if isinstance(value, float) else value


def _table(rows: list[dict[str, Any]]) -> dg.TableMetadataValue:
    """A table, not Markdown, so that users' names stay text."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    records = [dg.TableRecord({name: _cell(row.get(name)) for name in names}) for row in rows[:MOST_ROWS]]
    return dg.MetadataValue.table(records, dg.TableSchema([dg.TableColumn(name) for name in names]))


def _cell(value: Any) -> str:
    return "" if value is None else f"{value:.5g}" if isinstance(value, float) else str(value)


def _scalars(summary: dict[str, Any]) -> dict[str, Any]:
    flat = summary.get("metrics", {}) | summary
    return {key: value for key, value in flat.items() if not isinstance(value, dict | list)}


def _image(path: Path) -> dg.MarkdownMetadataValue:
    data = base64.b64encode(path.read_bytes()).decode()
    return dg.MetadataValue.md(f"![figure](data:{mimetypes.guess_type(path)[0]};base64,{data})")
