"""From a classifier's margins to probabilities that keep their order."""

from collections.abc import Callable

import numpy as np

from ids_pipeline.flows.matrix import Rows

_SHARPNESSES = np.geomspace(1e-3, 30, 46)
_ROWS = 2000


def softmax(margins: np.ndarray) -> np.ndarray:
    raised = np.exp(margins - margins.max(axis=1, keepdims=True))
    return raised / raised.sum(axis=1, keepdims=True)


def per_class(margins: np.ndarray) -> np.ndarray:
    """scikit-learn gives two classes one margin, the second's. The last axis gets one for each."""
    return margins if margins.shape[-1] > 1 else np.concatenate([np.zeros_like(margins), margins], axis=-1)


def sharpness(margins_of: Callable[[np.ndarray], np.ndarray], train: Rows) -> float:
    """The factor on the margins with the least log loss on a sample of training rows: temperature scaling."""
    rows = train[:: len(train) // _ROWS + 1]
    margins, truth = margins_of(rows.X), (np.arange(len(rows)), rows.y)
    losses = [-rows.weight @ np.log(softmax(factor * margins)[truth] + 1e-6) for factor in _SHARPNESSES]
    return float(_SHARPNESSES[np.argmin(losses)])
