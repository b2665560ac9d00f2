"""What an experiment's searches need of this installation, checked before any work."""

from ids_pipeline.errors import InputError
from ids_pipeline.models import requirements as models
from ids_pipeline.models.settings import ModelSettings
from ids_pipeline.search.methods import OPTIMISERS, TUNERS
from ids_pipeline.search.settings import FeatureSettings, ScreeningSettings, TunerSettings


def require(
    features: FeatureSettings,
    screening: ScreeningSettings | None,
    model: ModelSettings,
    tuner: TunerSettings,
    device: str,
) -> None:
    if extra := TUNERS[tuner.method].extra:
        models.require_extra(extra, f"The tuner {tuner.method}")
    judges = [part.classifier for part in features.parts if part.method in OPTIMISERS]
    for each in (model, *judges):
        models.require(each.family, each.params, device)
    for family in screening.families if screening else ():
        models.require(family, (), device)
    for family, space in tuner.space.items():
        models.require(family, space, "cpu")
    if both := sorted(model.params.keys() & tuner.space.get(model.family, {}).keys()):
        raise InputError(
            f"{both[0]!r} is fixed under the model's `params` and searched under the tuner's `space`. Remove one."
        )
