"""Where recipes are scored. The driver fixes each batch, so no backend can change the trials."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import Protocol

from ids_pipeline.flows.folds import Folds
from ids_pipeline.models.families import FAMILIES
from ids_pipeline.models.model import learner
from ids_pipeline.models.threads import limited
from ids_pipeline.search.attempt import attempt
from ids_pipeline.search.sampling import training_rows
from ids_pipeline.search.trial import Request, Result
from ids_pipeline.search.validation import Validator

MOST_ROWS_AT_ONCE = 1_000_000
"""Each lane holds its own matrices, so large fits run in fewer lanes with more threads each."""


class Backend(Protocol):
    def score(self, batch: Sequence[Request]) -> Iterator[Result | None]:
        """What `attempt` gives for each request, in order."""


Connect = Callable[[Folds, str], Backend]
"""Makes a backend that holds these folds and scores by this metric."""


class LocalBackend:
    """Scores a batch side by side in threads, which also keeps single-threaded learners on every core."""

    def __init__(self, folds: Folds, metric: str, threads: int) -> None:
        self.folds, self.threads = folds, threads
        self._validators = [Validator(folds, metric, threads) for _ in range(threads)]

    def score(self, batch: Sequence[Request]) -> Iterator[Result | None]:
        for family in {request.recipe.family for request in batch}:
            learner(family)  # Imported here, so that no trial's time includes it.
        lanes = self._lanes(batch)
        if lanes == 1:
            self._validators[0].threads = self.threads
            yield from (attempt(self._validators[0], request) for request in batch)
        else:
            yield from self._side_by_side(batch, lanes)

    def _lanes(self, batch: Sequence[Request]) -> int:
        """PyTorch has one random generator for the whole process, so its fits take turns."""
        if any("torch" in FAMILIES[request.recipe.family].libraries for request in batch):
            return 1
        rows = training_rows(self.folds, batch[0].terms.fidelity.rows_per_class)
        return max(min(self.threads, len(batch), MOST_ROWS_AT_ONCE // max(rows, 1)), 1)

    def _side_by_side(self, batch: Sequence[Request], lanes: int) -> Iterator[Result | None]:
        free: SimpleQueue[Validator] = SimpleQueue()
        for validator in self._validators[:lanes]:
            validator.threads = self.threads // lanes
            free.put(validator)

        def in_lane(request: Request) -> Result | None:
            validator = free.get()
            try:
                return attempt(validator, request)
            finally:
                free.put(validator)

        # The limit on BLAS is process-wide: held here, it cannot be lifted by the first fit to finish.
        with limited(learner(batch[0].recipe.family).__name__, self.threads), ThreadPoolExecutor(lanes) as pool:
            yield from pool.map(in_lane, batch)
