"""Selectors that rank the features, or judge them by a rule, without a search."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from ids_pipeline.models.model import fit_final
from ids_pipeline.models.settings import ModelSettings
from ids_pipeline.search.context import Context
from ids_pipeline.search.redundancy import needed_features
from ids_pipeline.search.sampling import thinned
from ids_pipeline.search.selection import Choice, Selection, kept
from ids_pipeline.search.selectors import statistics
from ids_pipeline.search.settings import FeatureSettings

IMPORTANCE_ROWS = 20_000
IMPORTANCE_MODEL = ModelSettings(family="xgboost", params={"rounds": 30})


def everything(selection: Selection, settings: FeatureSettings) -> Choice:
    return dict.fromkeys(selection.names)


def needed(selection: Selection, settings: FeatureSettings) -> Choice:
    return needed_features(selection.context.folds, selection.context.seed, selection.context.threads)


def by_correlation(selection: Selection, settings: FeatureSettings) -> Choice:
    scores = statistics.scores(selection.context.folds, statistics.correlation)
    return _best(selection.names, scores, settings.count, "correlation")


def by_anova(selection: Selection, settings: FeatureSettings) -> Choice:
    return _best(selection.names, statistics.scores(selection.context.folds, statistics.anova), settings.count, "ANOVA")


def by_information(selection: Selection, settings: FeatureSettings) -> Choice:
    scores = statistics.scores(selection.context.folds, statistics.mutual_information)
    return _best(selection.names, scores, settings.count, "mutual information")


def by_importance(selection: Selection, settings: FeatureSettings) -> Choice:
    return _best(selection.names, _gains(selection.context, selection.names), settings.count, "importance")


def trimmed(choice: Choice, context: Context, count: int | None) -> Choice:
    """Hold any selector to `count`, by importance among the features that it chose."""
    names = kept(choice)
    if count is None or len(names) <= count:
        return choice
    return choice | _best(names, _gains(context, names), count, "importance")


def _gains(context: Context, names: list[str]) -> list[float]:
    """How much each feature's splits lower the loss of a short XGBoost fit."""
    model = fit_final(context.recipe(IMPORTANCE_MODEL, names), thinned(context.folds, IMPORTANCE_ROWS), context.threads)
    gains = cast(Any, model.estimator).booster.get_score(importance_type="total_gain")
    return [gains.get(f"f{column}", 0.0) for column in range(len(names))]


def _best(names: list[str], scores: Sequence[float], count: int | None, by: str) -> Choice:
    ranks = np.argsort(np.argsort(-np.array(scores), kind="stable")) + 1
    wanted = count or (len(names) + 1) // 2
    return {
        name: None if rank <= wanted else f"ranks {rank} of {len(names)} by {by} ({score:.3g})"
        for name, rank, score in zip(names, ranks, scores, strict=True)
    }
