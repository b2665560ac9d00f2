"""Selecting features: one selector, or several combined, for one target or across targets."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from ids_pipeline.errors import InputError
from ids_pipeline.flows.folds import Folds
from ids_pipeline.search.allowance import Allowance
from ids_pipeline.search.context import Context
from ids_pipeline.search.methods import SELECTORS
from ids_pipeline.search.settings import FeatureSettings

Choice = dict[str, str | None]
"""For each feature, in order: why it is dropped, or None."""


@dataclass(frozen=True)
class Selection:
    context: Context
    allowance: Allowance = field(default_factory=Allowance)
    searches: int = 1
    """How many optimiser runs share the allowance."""
    relabelled: Mapping[str, Callable[[], Folds]] = field(default_factory=dict)
    """For each target that the data offers: the same training rows and folds, with that target's classes."""
    target: str | None = None
    histories: list[list[dict[str, object]]] = field(default_factory=list)
    """The trials of each optimiser run so far."""

    @property
    def names(self) -> list[str]:
        return self.context.folds.header.coding.names

    def choose(self, settings: FeatureSettings) -> Choice:
        from ids_pipeline.search.selectors.filters import trimmed

        if targets := settings.across(tuple(self.relabelled)):
            plain = settings.model_copy(update={"targets": ()})
            return shared([(f"target {each}", self._for_target(each).choose(plain)) for each in targets])
        return trimmed(SELECTORS[settings.method].load()(self, settings), self.context, settings.count)

    def _for_target(self, target: str) -> "Selection":
        return replace(self, context=replace(self.context, folds=self.relabelled[target]()), target=target)


def kept(choice: Choice) -> list[str]:
    return [name for name, reason in choice.items() if reason is None]


def shared(choices: list[tuple[str, Choice]]) -> Choice:
    """The features that all of the named choices keep."""
    reasons = {name: [f"{by}: {each[name]}" for by, each in choices if each[name]] for name in choices[0][1]}
    if all(reasons.values()):
        listed = "".join(f"\n  - {by}: {', '.join(kept(choice))}" for by, choice in choices)
        raise InputError(
            f"The intersection is empty: no feature is in all of these selections.{listed}\n"
            "Under `features`, raise a `count`, lower a `penalty`, intersect fewer, or use `method: union`."
        )
    return {name: "; ".join(against) or None for name, against in reasons.items()}
