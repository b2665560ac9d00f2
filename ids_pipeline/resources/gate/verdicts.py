"""Words the outcome of each expectation as a check."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from ids_pipeline.resources.gate.messages import Check
from ids_pipeline.resources.gate.suites import Rule, Suite

MOST_LISTED = 10
LIMITS = ("min_value", "max_value", "value", "value_set", "regex", "mostly")


class Outcome(NamedTuple):
    passed: bool
    found: dict[str, Any]
    """Great Expectations' `result`."""


def checks_of(suite: Suite, outcomes: Sequence[Outcome], table: pd.DataFrame) -> list[Check]:
    return [
        Check(
            suite=suite.path.stem,
            name=name,
            passed=outcome.passed,
            blocking=rule.severity == "critical",
            detail=f"{_demand(rule)}." if outcome.passed else _failure(suite, rule, outcome.found, table),
        )
        for name, rule, outcome in zip(_names(suite), suite.expectations, outcomes, strict=True)
    ]


def _names(suite: Suite) -> list[str]:
    names = [rule.meta.name or "_".join([rule.type, *rule.columns()[:1]]) for rule in suite.expectations]
    return [name if names.count(name) == 1 else f"{name}_{place}" for place, name in enumerate(names, start=1)]


def _demand(rule: Rule) -> str:
    """The limits come from the arguments, so the sentence stays true when a user edits them."""
    wish = rule.description or " ".join([rule.type.replace("_", " ").capitalize(), *map(repr, rule.columns()[:1])])
    limits = [f"{key} {_text(rule.kwargs[key])}" for key in LIMITS if rule.kwargs.get(key) is not None]
    worth_telling = limits and rule.kwargs.get("value_set") not in ([True], [False])
    return wish.rstrip(".") + (f" ({', '.join(limits)})" if worth_telling else "")


def _failure(suite: Suite, rule: Rule, found: dict[str, Any], table: pd.DataFrame) -> str:
    sentences = [f"{_demand(rule)}, but {_evidence(found, len(table))}"]
    if rule.meta.show:
        sentences.append(f"{rule.meta.show.capitalize()}: {_text(table[rule.meta.show].unique().tolist())}")
    sentences += [rule.meta.fix] if rule.meta.fix else []
    sentences.append(f"To change the rule, edit {_as_in_home(suite.path)}")
    return " ".join(f"{sentence.rstrip('.')}." for sentence in sentences)


def _evidence(found: dict[str, Any], rows: int) -> str:
    count, values = found.get("unexpected_count"), found.get("partial_unexpected_list")
    if named := [row for row in found.get("partial_unexpected_index_list") or () if isinstance(row, dict)]:
        return f"this fails for {_listed(map(_named_row, named), count or len(named))}"
    if values and rows > 1 and "element_count" in found:
        examples = list(dict.fromkeys(map(_text, values)))[:MOST_LISTED]
        return f"this fails for {count:,} of {found['element_count']:,} rows, with values such as {', '.join(examples)}"
    if values:
        return f"found {_text(values)}"
    return "it does not hold" if found.get("observed_value") is None else f"found {_text(found['observed_value'])}"


def _named_row(row: dict[str, Any]) -> str:
    values = [value for key, value in row.items() if key != "name" and not isinstance(value, bool)]
    return _text(row["name"]) + (f" ({_text(values)})" if values else "")


def _listed(texts: Iterable[str], count: int) -> str:
    shown = list(texts)[:MOST_LISTED]
    return (", ".join(shown) or "none") + (f" and {count - len(shown):,} more" if count > len(shown) else "")


def _text(value: Any) -> str:
    if isinstance(value, list):
        return _listed(map(_text, value), len(value))
    return f"{value:.6g}" if isinstance(value, float) else repr(value)


def _as_in_home(path: Path) -> str:
    """Verdicts are kept, so they name the file in a way that holds wherever the home is."""
    _, folder, name = path.as_posix().rpartition("expectations/")
    return folder + name
