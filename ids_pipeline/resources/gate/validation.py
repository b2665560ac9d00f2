"""Runs suites with Great Expectations. Only the worker imports this."""

from typing import Any, cast

import great_expectations as gx
import pandas as pd
from great_expectations.core import ExpectationSuiteValidationResult, ExpectationValidationResult
from great_expectations.data_context.types.base import ProgressBarsConfig
from great_expectations.expectations.expectation import Expectation
from great_expectations.expectations.expectation_configuration import ExpectationConfiguration
from great_expectations.expectations.registry import list_registered_expectation_implementations

from ids_pipeline.errors import InputError, suggestion
from ids_pipeline.resources.gate.docs import write_docs
from ids_pipeline.resources.gate.messages import Check, Job, Reply
from ids_pipeline.resources.gate.suites import Suite
from ids_pipeline.resources.gate.verdicts import Outcome, checks_of

NAMED_ROWS = {"result_format": "SUMMARY", "unexpected_index_column_names": ["name"]}
RESULT_FORMATS: dict[str, Any] = {"columns": NAMED_ROWS, "classes": NAMED_ROWS, "dataset": "BASIC", "flows": "BASIC"}


def answer(job: Job) -> Reply:
    try:
        judged = [_judge(suite, pd.read_parquet(path)) for suite, path in zip(job.suites, job.tables, strict=True)]
    except InputError as error:
        return Reply(refusal=str(error))
    checks = tuple(check for _, checks in judged for check in checks)
    write_docs([validated for validated, _ in judged], checks, job.docs)
    return Reply(checks=checks)


def _judge(suite: Suite, table: pd.DataFrame) -> tuple[ExpectationSuiteValidationResult, list[Check]]:
    validated = _run(suite, table)
    by_place = {config.meta["place"]: result for result in validated.results if (config := result.expectation_config)}
    outcomes = [_outcome(suite, place, by_place[place]) for place in range(len(suite.expectations))]
    return validated, checks_of(suite, outcomes, table)


def _run(suite: Suite, table: pd.DataFrame) -> ExpectationSuiteValidationResult:
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    asset = context.data_sources.add_pandas("cleaned").add_dataframe_asset(suite.meta.table)
    expectations = [_expectation(suite, place) for place in range(len(suite.expectations))]
    try:
        definition = gx.ValidationDefinition(
            name="gate",
            data=asset.add_batch_definition_whole_dataframe("all"),
            suite=context.suites.add(gx.ExpectationSuite(suite.path.stem, expectations)),
        )
        return context.validation_definitions.add(definition).run(
            batch_parameters={"dataframe": table}, result_format=RESULT_FORMATS[suite.meta.table]
        )
    except Exception as error:  # Expectations raise errors of many types.
        raise InputError(f"{suite.path} cannot run: {_one_line(error)}. Correct the suite.") from error


def _expectation(suite: Suite, place: int) -> Expectation:
    """Built one by one, because a suite that is built whole leaves out what it cannot read."""
    rule, known = suite.expectations[place], list_registered_expectation_implementations()
    if rule.type not in known:
        raise _broken(suite, place, f"there is no such type. {suggestion(rule.type, sorted(known))}")
    try:
        given = rule.model_dump(exclude={"id", "meta"})
        return ExpectationConfiguration(**given, meta={"place": place}).to_domain_obj()
    except Exception as error:
        raise _broken(suite, place, error) from error


def _outcome(suite: Suite, place: int, result: ExpectationValidationResult) -> Outcome:
    """Great Expectations reports an error as a failure, with the cause at the top level or under a metric."""
    info = result.exception_info or {}
    for report in [info] if "raised_exception" in info else info.values():
        if report["raised_exception"]:
            raise _broken(suite, place, report["exception_message"])
    return Outcome(bool(result.success), cast("dict[str, Any]", result.to_json_dict()["result"]))


def _broken(suite: Suite, place: int, cause: object) -> InputError:
    kind = suite.expectations[place].type
    return InputError(f"{suite.path}: correct expectation {place + 1} ({kind}): {_one_line(cause)}.")


def _one_line(cause: object) -> str:
    return " ".join(str(cause).split()).rstrip(".")
