"""Scoring a search's batches on a cluster."""

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from distributed import Future, KilledWorker, wait

from ids_pipeline.errors import PipelineError
from ids_pipeline.flows.folds import Folds
from ids_pipeline.models.families import FAMILIES
from ids_pipeline.resources.cluster.connection import POLL_SECONDS, Cluster
from ids_pipeline.resources.cluster.desk import Desk, outbound, score_at
from ids_pipeline.search.trial import Request, Result

FETCH_SECONDS = 300
MOST_LOSSES = 3
"""A trial that has lost this many workers is taken to be the cause."""
_GONE = (OSError, KeyError, CancelledError, KilledWorker)
"""How Dask says that a worker has left."""


@dataclass
class Batch:
    """Requests go by their places."""

    requests: Sequence[Request]
    waiting: list[int]
    dealt: dict[str, tuple[list[int], Future]] = field(default_factory=dict)
    results: dict[int, Result | None] = field(default_factory=dict)
    losses: Counter[int] = field(default_factory=Counter)

    def put_back(self, hand: list[int]) -> None:
        self.waiting = sorted(self.waiting + hand)
        self.losses.update(hand)
        place, losses = self.losses.most_common(1)[0]
        if losses >= MOST_LOSSES:
            raise PipelineError(
                f"{losses} Dask workers died or paused during one trial of {self.requests[place].recipe.family}. Give "
                "them more memory, or lower the search's `rows`, and run again: finished trials are kept."
            )


class ClusterBackend:
    """Deals requests to workers as they fall idle. None waits in a queue, where its seconds left would go stale."""

    def __init__(self, cluster: Cluster, folds: Folds, metric: str) -> None:
        self.cluster, self._desk = cluster, Desk(folds, metric)
        self._desks: dict[str, Future] = {}

    def score(self, batch: Sequence[Request]) -> Iterator[Result | None]:
        libraries = {name for request in batch for name in FAMILIES[request.recipe.family].libraries}
        work = Batch(batch, list(range(len(batch))))
        for place in range(len(batch)):
            while place not in work.results:
                workers = self.cluster.workers(libraries)
                self._deal(work, workers)
                self._collect(work, workers)
            yield work.results.pop(place)

    def _deal(self, work: Batch, workers: dict[str, int]) -> None:
        """Evenly, with at most one request for each thread. Workers that hold the folds come first."""
        idle = sorted(workers.keys() - work.dealt.keys(), key=lambda address: (address not in self._desks, address))
        for served, address in enumerate(idle[: len(work.waiting)]):
            size = min(workers[address], -(-len(work.waiting) // (len(idle) - served)))
            hand, work.waiting = work.waiting[:size], work.waiting[size:]
            try:
                work.dealt[address] = hand, self._submit(address, [work.requests[place] for place in hand])
            except _GONE:
                work.put_back(hand)

    def _submit(self, address: str, requests: list[Request]) -> Future:
        client = self.cluster.client
        if address not in self._desks or self._desks[address].status != "finished":
            self._desks[address] = client.scatter(self._desk, workers=[address], hash=False)
        # Bound beforehand, because Dask takes its tasks' arguments apart in search of futures.
        task = partial(score_at, requests=outbound(requests))
        return client.submit(task, self._desks[address], workers=[address], pure=False)

    def _collect(self, work: Batch, workers: dict[str, int]) -> None:
        with suppress(TimeoutError, CancelledError), self.cluster.client.as_current():
            wait([future for _, future in work.dealt.values()], POLL_SECONDS, "FIRST_COMPLETED")
        for address, (hand, future) in list(work.dealt.items()):
            if future.done() or address not in workers:
                del work.dealt[address]
                if (results := _fetched(future)) is None:
                    work.put_back(hand)
                else:
                    work.results.update(zip(hand, results, strict=True))


def _fetched(future: Future) -> list[Result | None] | None:
    """None if they were lost with their worker."""
    with suppress(CancelledError, KilledWorker, TimeoutError):
        return future.result(FETCH_SECONDS) if future.done() else None
    return None
