"""What every search starts from."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ids_pipeline.flows.folds import Folds
from ids_pipeline.models.families import FAMILIES
from ids_pipeline.models.recipe import Recipe
from ids_pipeline.models.settings import ModelSettings
from ids_pipeline.search.allowance import Allowance
from ids_pipeline.search.backend import Connect, LocalBackend
from ids_pipeline.search.driver import Driver
from ids_pipeline.search.trial import Trial


@dataclass(frozen=True)
class Context:
    folds: Folds
    scratch: Path
    """A folder that survives an interruption."""
    metric: str = "macro-f1"
    seed: int = 0
    threads: int = 1
    device: str = "cpu"
    progress: Callable[[float], None] = lambda share: None
    connect: Connect | None = None
    """By default, recipes are scored in this process."""

    def driver(
        self, folds: Folds, allowance: Allowance, name: str, observe: Callable[[Trial], None] = lambda trial: None
    ) -> Driver:
        """A driver over `folds`, which are the context's or a sample of them. `name` names its journal."""

        def observed(trial: Trial) -> None:
            observe(trial)
            self.progress(allowance.overall)

        backend = self.connect(folds, self.metric) if self.connect else LocalBackend(folds, self.metric, self.threads)
        return Driver(backend, allowance, self.scratch / f"{name}.jsonl", observed)

    def recipe(self, model: ModelSettings, features: list[str], components: float | None = None) -> Recipe:
        """`device: auto` means the CPU, except to the deep model, which looks for a GPU."""
        return Recipe(
            features=tuple(features),
            components=components,
            family=model.family,
            params=model.params,
            scaling=model.scaling,
            seed=self.seed,
            device="cpu" if self.device == "auto" and not FAMILIES[model.family].extra else self.device,
        )
