"""Which features make a detector give flows a class."""

import numpy as np
import polars as pl

from ids_pipeline.models.detector import Detector
from ids_pipeline.models.model import Model

_MOST_ROWS = 300
_SHUFFLES = 3


def drivers(
    detector: Detector, flows: pl.DataFrame, class_name: str, background: pl.DataFrame | None = None
) -> dict[str, float]:
    """The features that speak for the class in these cleaned flows, strongest first; the values add up to 1.

    XGBoost gives its own SHAP contributions. For another model, a feature counts by the probability that the class
    loses when the feature takes values drawn from `background`: ordinary flows, by default these same ones.
    Empty for a class that the model has not learned, such as `unknown`.
    """
    model, classes = detector.model, detector.header.classes
    if not flows.height or class_name not in [classes[code] for code in model.header.learned]:
        return {}
    X, code = _coded(model, flows), classes.index(class_name)
    if uses_shap(model):
        effects = _shap(model, X, code)
    else:
        effects = _permuted(model, X, code, X if background is None else _coded(model, background))
    names, total = model.header.coding.names, effects[effects > 0].sum()
    return {names[i]: float(effects[i] / total) for i in np.argsort(-effects, kind="stable") if effects[i] > 0}


def uses_shap(model: Model) -> bool:
    """Contributions to principal components would not name a feature."""
    return model.header.recipe.family == "xgboost" and not model.header.recipe.components


def _coded(model: Model, flows: pl.DataFrame) -> np.ndarray:
    return model.header.coding.encode(flows.sample(min(flows.height, _MOST_ROWS), seed=0))


def _shap(model: Model, X: np.ndarray, code: int) -> np.ndarray:
    from xgboost import DMatrix

    from ids_pipeline.models.learners.xgboost import Boosted

    assert isinstance(model.estimator, Boosted)
    rows = DMatrix(model.header.preparation.apply(X.copy()))
    margins = model.estimator.booster.predict(rows, pred_contribs=True, strict_shape=True)[:, :, :-1].mean(axis=0)
    # Two classes share one margin, which speaks for the second.
    by_class = margins if len(margins) > 1 else np.vstack([-margins, margins])
    return by_class[model.header.learned.index(code)]


def _permuted(model: Model, X: np.ndarray, code: int, background: np.ndarray) -> np.ndarray:
    X = np.tile(X, (_SHUFFLES, 1))
    others = background[np.random.default_rng(0).integers(len(background), size=len(X))]
    swapped = (np.where(swap, others, X) for swap in np.eye(X.shape[1], dtype=bool))
    before = model.predict_proba(X)[:, code]
    return np.array([(before - model.predict_proba(rows)[:, code]).mean() for rows in swapped])
