"""Scoring a search's finalists again on more rows.

A small sample favours small models, and overrates the rare classes that it keeps whole. The winner, its rounds and
the decision rule should come from as many rows as the time allows.
"""

from dataclasses import replace

from ids_pipeline.flows.folds import Folds
from ids_pipeline.search.driver import Driver
from ids_pipeline.search.fidelity import LEAST_GROWTH
from ids_pipeline.search.sampling import cap_for, training_rows
from ids_pipeline.search.trial import Terms, Trial
from ids_pipeline.search.verdict import Verdict, decide

SEARCH_SHARE = 0.45
"""Of a budget in seconds, when the search has to use a sample. The rest confirms."""
ECONOMY = 1.25
"""Much of a small fit's time is overhead, so the rows can grow faster than the time. The deadline still holds."""


def confirmed(verdict: Verdict, defaults: list[Trial], driver: Driver, folds: Folds, *, guard: bool) -> Verdict:
    """The winner meets its family's defaults again. The verdict stands if there is no time for many more rows."""
    winner, fidelity = verdict.winner, verdict.winner.request.terms.fidelity
    untuned = [each for each in defaults if each.complete and each.recipe.family == winner.recipe.family]
    finalists = untuned if winner in untuned else [*untuned, winner]
    fold_seconds = sum(each.outcome.seconds / len(each.outcome.curve) for each in finalists)
    growth = driver.allowance.seconds_left / (fold_seconds * len(range(folds.header.count)[: fidelity.folds]))
    if growth < LEAST_GROWTH:
        return verdict
    rows = training_rows(folds, fidelity.rows_per_class) * min(growth**ECONOMY, 2 * growth)
    larger = replace(fidelity, rows_per_class=cap_for(folds, rows))
    again = driver.evaluate([each.recipe for each in finalists], Terms(larger, insist=True), counted=False)
    if not (complete := [each for each in again if each.complete]):
        return verdict
    final = decide(complete, again[: len(untuned)], guard=guard)
    return final if len(finalists) > 1 else replace(final, reason=verdict.reason)
