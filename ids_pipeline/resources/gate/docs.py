"""Data Docs as one page that loads nothing from elsewhere, so it opens offline and in any folder."""

import html
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from great_expectations.core import ExpectationSuiteValidationResult
from great_expectations.render.renderer import ValidationResultsPageRenderer
from great_expectations.render.view import DefaultJinjaPageView

from ids_pipeline.resources.gate.messages import Check

VIEW = DefaultJinjaPageView(custom_views_directory=Path(__file__).with_name("pages"))


def write_docs(results: Sequence[ExpectationSuiteValidationResult], checks: Sequence[Check], folder: Path) -> None:
    renderer = ValidationResultsPageRenderer()
    suites = {result.suite_name: _escaped(renderer.render(result).to_json_dict()) for result in results}
    page = VIEW.env.get_template("gate.j2").render(suites=suites, checks=checks)
    folder.mkdir(exist_ok=True)
    (folder / "index.html").write_text(page, encoding="utf-8")


def _escaped(node: Any, parameters: bool = False) -> Any:
    """Great Expectations escapes the text parameters of its sentences, but not the values in its tables."""
    if isinstance(node, dict):
        return {
            _escaped(key): value if parameters and isinstance(value, str) else _escaped(value, _in_sentence(node, key))
            for key, value in node.items()
        }
    if isinstance(node, list | tuple):
        return [_escaped(item) for item in node]
    return html.escape(node, quote=False) if isinstance(node, str) else node


def _in_sentence(node: dict[str, Any], key: str) -> bool:
    return key == "params" and "template" in node
