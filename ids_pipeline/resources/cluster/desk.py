"""A worker's side of a search."""

import threading
import time
from dataclasses import dataclass, replace
from functools import cached_property

from distributed import get_worker

from ids_pipeline.flows.folds import Folds
from ids_pipeline.search.backend import LocalBackend
from ids_pipeline.search.trial import Request, Result

_turn = threading.Lock()
"""A desk uses all of its worker's threads, so the desks of runs that share a worker take turns."""


@dataclass
class Desk:
    """What one worker holds for one search: the folds, and the matrices that it has prepared from them."""

    folds: Folds
    metric: str

    @cached_property
    def backend(self) -> LocalBackend:
        return LocalBackend(self.folds, self.metric, get_worker().state.nthreads)

    def __reduce__(self) -> tuple[type["Desk"], tuple[Folds, str]]:
        """When Dask spills it to disk, the matrices are dropped."""
        return Desk, (self.folds, self.metric)


def outbound(requests: list[Request]) -> list[Request]:
    """A deadline travels as the seconds that are left, since the machines' clocks may differ."""
    return _shifted(requests, -time.time())


def score_at(desk: Desk, requests: list[Request]) -> list[Result | None]:
    arrived = _shifted(requests, time.time())
    with _turn:
        return list(desk.backend.score(arrived))


def _shifted(requests: list[Request], seconds: float) -> list[Request]:
    return [replace(request, deadline=request.deadline + seconds) for request in requests]
