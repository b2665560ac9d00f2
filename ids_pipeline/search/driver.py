"""The one driver of selection, screening and tuning: budget, memo, history, resuming and backend."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ids_pipeline.errors import InputError
from ids_pipeline.models.recipe import Recipe
from ids_pipeline.search.allowance import Allowance
from ids_pipeline.search.backend import Backend
from ids_pipeline.search.journal import Entry, append_to_journal, read_journal
from ids_pipeline.search.trial import Outcome, Predictions, Request, Terms, Trial
from ids_pipeline.search.validation import Fidelity

RIVALS = 3
STALE = 60
"""After this many repeats in a row, a method has nothing new to propose."""


@dataclass
class Driver:
    backend: Backend
    allowance: Allowance
    journal: Path
    observe: Callable[[Trial], None] = lambda trial: None
    history: list[Trial] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._memo = read_journal(self.journal)
        self._proposed: set[str] = set()
        self._complete: dict[tuple[str, Fidelity], list[Trial]] = {}
        self._predictions: dict[str, Predictions] = {}

    def evaluate(self, recipes: Sequence[Recipe], terms: Terms, *, counted: bool = True) -> list[Trial]:
        """A trial for each recipe, in order, up to the first that the budget has no room for."""
        if counted and not terms.insist:
            recipes = recipes[: int(max(min(self.allowance.trials_left, len(recipes)), 0))]
        first = len(self.history)
        for request, outcome in self.measure(recipes, terms):
            self.allowance.charge(trials=counted)
            self._record(Trial(len(self.history), request, outcome, request.key in self._proposed))
        self._forget_predictions()
        return self.history[first:]

    def measure(self, recipes: Sequence[Recipe], terms: Terms) -> Iterator[tuple[Request, Outcome]]:
        """Outcomes, from the memo where it has them, without a place in the history."""
        batch = [Request(recipe, terms, self._rivals(recipe, terms), self.allowance.deadline) for recipe in recipes]
        if terms.insist:
            self._forget_unfinished(batch)
        unknown = {request.key: request for request in batch if request.key not in self._memo}
        results = self.backend.score(list(unknown.values())) if unknown else iter(())
        for request in batch:
            if request.key not in self._memo:
                if (result := next(results)) is None:
                    break
                self._remember(request.key, result.outcome, result.predictions)
            self.allowance.charge(until=self._memo[request.key].elapsed)
            yield request, self._memo[request.key].outcome
        list(results)  # Lets the backend wind the batch up.

    @property
    def done(self) -> bool:
        """Without a limit on trials, a method that only repeats itself would spin until the deadline."""
        recent = self.history[-STALE:]
        unlimited = self.allowance.trials_left == float("inf")
        return self.allowance.spent or (unlimited and len(recent) == STALE and all(each.repeat for each in recent))

    def completed(self, fidelity: Fidelity) -> list[Trial]:
        """The distinct complete trials at a fidelity, in order. Without any, the search fails with the cause."""
        trials = [trial for (_, at), each in self._complete.items() if at == fidelity for trial in each]
        if trials:
            return sorted(trials, key=lambda trial: trial.number)
        first = next(trial for trial in self.history if trial.outcome.error)
        raise InputError(
            f"None of the {len(self.history)} trials gave a result. The first, {first.recipe.family} with "
            f"{first.recipe.params or 'its defaults'}, ended with {first.outcome.error}\n"
            "Check the model's `params` and the tuner's `space`."
        )

    def predictions(self, trial: Trial) -> Predictions:
        """Kept for likely winners. Any other trial, or one from before an interruption, is scored again."""
        if trial.request.key in self._predictions:
            return self._predictions[trial.request.key]
        fidelity = replace(trial.request.terms.fidelity, folds=len(trial.outcome.curve))
        (result,) = self.backend.score([Request(trial.recipe, Terms(fidelity))])
        if not (result and result.predictions):
            raise InputError(f"Trial {trial.number} failed when scored again: {result and result.outcome.error}")
        return result.predictions

    def _rivals(self, recipe: Recipe, terms: Terms) -> tuple[Outcome, ...]:
        trials = self._complete.get((recipe.family, terms.fidelity), []) if terms.prune else []
        return tuple(trial.outcome for trial in _leaders(trials))

    def _remember(self, key: str, outcome: Outcome, predictions: Predictions | None) -> None:
        self._memo[key] = Entry(key=key, outcome=outcome, elapsed=self.allowance.elapsed)
        append_to_journal(self.journal, self._memo[key])
        if predictions:
            self._predictions[key] = predictions

    def _forget_unfinished(self, batch: list[Request]) -> None:
        for key in {request.key for request in batch} & self._memo.keys():
            if self._memo[key].outcome.state == "pruned":
                del self._memo[key]
                self._proposed.discard(key)

    def _record(self, trial: Trial) -> None:
        self.history.append(trial)
        self._proposed.add(trial.request.key)
        if trial.complete and not trial.repeat:
            self._complete.setdefault((trial.recipe.family, trial.request.terms.fidelity), []).append(trial)
        self.observe(trial)

    def _forget_predictions(self) -> None:
        likely = {trial.request.key for each in self._complete.values() for trial in (each[0], _leaders(each)[0])}
        self._predictions = {key: kept for key, kept in self._predictions.items() if key in likely}


def _leaders(trials: list[Trial]) -> list[Trial]:
    return sorted(trials, key=lambda trial: -trial.outcome.curve[-1])[:RIVALS]
