"""Keeping numerical libraries within the run's threads."""

from collections.abc import Hashable
from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController


def limited(learner: Hashable, threads: int) -> AbstractContextManager:
    """BLAS gets one thread, as its sums depend on their number."""
    return _pools(learner).limit(limits={"blas": 1, "openmp": threads})


@cache
def _pools(learner: Hashable) -> ThreadpoolController:
    """Finding the loaded libraries takes milliseconds, and only a new learner can bring new ones."""
    return ThreadpoolController()
