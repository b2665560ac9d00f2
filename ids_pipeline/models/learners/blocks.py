"""Predicting a block of rows at a time, in bounded memory and with the same result on any number of threads."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

BLOCK = 4096


def in_blocks(predict: Callable[[np.ndarray], np.ndarray], X: np.ndarray, threads: int = 1) -> np.ndarray:
    blocks = [X[start : start + BLOCK] for start in range(0, len(X), BLOCK)]
    with ThreadPoolExecutor(threads) as pool:
        spread = pool.map if min(threads, len(blocks)) > 1 else map
        return np.concatenate(list(spread(predict, blocks)))
