"""All that it takes to fit one model on given folds. Plain JSON."""

from ids_pipeline.flows.schema import Frozen
from ids_pipeline.models.space import Params


class Recipe(Frozen):
    """Selection varies its features, screening its family and tuning its parameters."""

    features: tuple[str, ...]
    components: int | float | None = None
    """Project the features on this many principal components, or on enough to keep this share of variance."""
    family: str
    params: Params = {}  # noqa: RUF012
    """These override the family's defaults."""
    scaling: str = "standard"
    seed: int = 0
    device: str = "cpu"
