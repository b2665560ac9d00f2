"""Making a model fit a size limit: fewer and smaller trees, in the mix that validates best."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ids_pipeline.errors import InputError
from ids_pipeline.models.families import FAMILIES
from ids_pipeline.models.model import Model
from ids_pipeline.models.recipe import Recipe
from ids_pipeline.models.space import Params, real, whole
from ids_pipeline.operations.export.trees import of_lightgbm, of_xgboost

COUNTS = ("rounds", "n_estimators", "units")
MIXES = (0.8, 0.5, 0.2)
"""The shares of the saving that come from fewer trees; the rest comes from fewer leaves."""
FASTEST = 0.5
"""Fewer rounds get a higher learning rate, up to this."""

LEAVES: dict[str, tuple[str, Callable[[Any], int]]] = {
    "xgboost": ("max_leaves", lambda fitted: max(len(tree.leaves) for tree in of_xgboost(fitted.booster))),
    "lightgbm": ("num_leaves", lambda fitted: max(len(tree.leaves) for tree in of_lightgbm(fitted.booster))),
    "trees": ("max_leaf_nodes", lambda fitted: max(tree.get_n_leaves() for tree in fitted.trees)),
}
"""By the module of the learner: the parameter that limits a tree's leaves, and the most that a fitted tree has."""


@dataclass(frozen=True)
class SizeLimit:
    kb: float
    fit: Callable[[Recipe], Model]
    size: Callable[[Model], int]
    """Bytes of the bundle that a model would make."""
    validate: Callable[[Recipe], float]

    def shrunk(self, model: Model) -> Model:
        tried = {each.header.recipe.model_dump_json(): each for each in (self._shrink(model, mix) for mix in MIXES)}
        fitting = [each for each in tried.values() if self._room(each) >= 1]
        if not fitting:
            raise InputError(
                f"The smallest bundle of this {model.header.recipe.family} takes "
                f"{min(map(self.size, tried.values())) / 1000:,.1f} kB, above `model.max_kb: {self.kb:g}`. "
                "Raise the limit, select fewer features, or under a false-alarm budget set `novelty: false`."
            )
        return max(fitting, key=lambda each: self.validate(each.header.recipe))

    def _shrink(self, full: Model, mix: float) -> Model:
        """Refit until it fits or can shrink no more."""
        model, scale, room = full, 1.0, self._room(full)
        while room < 1 and scale > 1e-20:
            scale *= min(room, 0.85)
            if (recipe := _scaled(full, scale, mix)) != model.header.recipe:
                model = self.fit(recipe)
                room = self._room(model)
        return model

    def _room(self, model: Model) -> float:
        return self.kb * 1000 / self.size(model)


def _scaled(model: Model, scale: float, mix: float) -> Recipe:
    recipe, family = model.header.recipe, FAMILIES[model.header.recipe.family]
    params = family.defaults | recipe.params
    smaller = _fewer(params, scale**mix)
    if family.module in LEAVES:
        name, most = LEAVES[family.module]
        smaller[name] = max(2, int(most(model.estimator) * scale ** (1 - mix)))
    if family.module == "xgboost":
        smaller["grow_policy"] = "lossguide"
    return recipe.model_copy(update={"params": recipe.params | smaller})


def _fewer(params: Params, share: float) -> Params:
    fewer: Params = {name: max(1, int(whole(params, name) * share)) for name in COUNTS if name in params}
    if "learning_rate" in params:
        rate = real(params, "learning_rate")
        fewer["learning_rate"] = max(rate, min(FASTEST, rate * whole(params, "rounds") / whole(fewer, "rounds")))
    return fewer
