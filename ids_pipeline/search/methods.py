"""The registries of optimisers, selectors and tuners. They name functions, so that reading them imports nothing."""

import pkgutil
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Method:
    function: str
    """`module:name`, under `ids_pipeline.search`."""
    libraries: tuple[str, ...] = ("numpy",)
    """Distributions whose version can change its result."""
    extra: str | None = None
    """The optional extra that it needs."""

    def load(self) -> Any:
        return pkgutil.resolve_name(f"ids_pipeline.search.{self.function}")


OPTIMISERS = {
    "pso": Method("optimisers.pso:steps"),
    "gwo": Method("optimisers.gwo:steps"),
    "ga": Method("optimisers.ga:steps"),
    "ga-pso": Method("optimisers.ga_pso:steps"),
    "bat": Method("optimisers.bat:steps"),
    "firefly": Method("optimisers.firefly:steps"),
    "harmony": Method("optimisers.harmony:steps"),
    "chio": Method("optimisers.chio:steps"),
    "random": Method("optimisers.uniform:steps"),
}

SELECTORS = {
    "auto": Method("selectors.filters:needed", ("numpy", "xgboost")),
    "all": Method("selectors.filters:everything"),
    "correlation": Method("selectors.filters:by_correlation"),
    "anova": Method("selectors.filters:by_anova"),
    "mutual-information": Method("selectors.filters:by_information"),
    "importance": Method("selectors.filters:by_importance", ("xgboost",)),
    "pca": Method("selectors.filters:everything"),
    "intersection": Method("selectors.combining:intersection"),
    "union": Method("selectors.combining:union"),
} | dict.fromkeys(OPTIMISERS, Method("selectors.wrapper:by_optimiser"))

TUNERS = {
    "none": Method("tuners.problem:untuned"),
    "grid": Method("tuners.grids:grid"),
    "halving-grid": Method("tuners.grids:halving_grid"),
    "tpe": Method("tuners.samplers:tpe", ("optuna",)),
    "cma-es": Method("tuners.samplers:cma_es", ("optuna", "cmaes")),
    "gp": Method("tuners.samplers:gp", ("optuna", "torch"), "deep"),
    "harmony-gp": Method("tuners.samplers:harmony_gp", ("optuna", "torch"), "deep"),
} | dict.fromkeys(OPTIMISERS, Method("tuners.problem:by_optimiser"))
