"""Keeping numerical libraries within the run's threads."""

from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController


def limited(module: str, threads: int) -> AbstractContextManager:
    """Call it after importing the learner. BLAS gets one thread, as its sums depend on their number."""
    return _pools(module).limit(limits={"blas": 1, "openmp": threads})


@cache
def _pools(module: str) -> ThreadpoolController:
    """Finding the loaded libraries takes milliseconds, and only a new learner can bring new ones."""
    return ThreadpoolController()
