"""How much of a search's budget is left."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True)
class Mark:
    seconds: float
    trials: float


class Allowance:
    """Seconds, trials or both, whichever end first. Its clock starts when it is made."""

    def __init__(self, seconds: float | None = None, trials: int | None = None) -> None:
        self.origin = time.time()
        self.start = self.used = Mark(0, 0)
        self.whole = self.end = Mark(*(math.inf if limit is None else limit for limit in (seconds, trials)))

    @property
    def elapsed(self) -> float:
        return time.time() - self.origin

    @property
    def deadline(self) -> float:
        return self.origin + self.end.seconds

    @property
    def seconds_left(self) -> float:
        return max(self.end.seconds - self.elapsed, 0)

    @property
    def trials_left(self) -> float:
        return self.end.trials - self.used.trials

    @property
    def spent(self) -> bool:
        return self.trials_left <= 0 or self.seconds_left <= 0

    @property
    def progress(self) -> float:
        """The share of the present portion used at the latest outcome, which a resumed search sees alike."""
        return self._share(self.start, self.end)

    @property
    def overall(self) -> float:
        return self._share(Mark(0, 0), self.whole)

    def charge(self, *, trials: int = 0, until: float = 0) -> None:
        """A replayed outcome winds the clock on to when it first came in."""
        self.origin = min(self.origin, time.time() - until)
        self.used = Mark(max(self.used.seconds, until), self.used.trials + trials)

    @contextmanager
    def portion(self, seconds: float, trials: float = 1) -> Iterator[None]:
        """Within the block, allow only these shares of what is left."""
        start, end, used = self.start, self.end, self.used
        count = self.trials_left * trials
        self.start = used
        self.end = Mark(
            used.seconds + (end.seconds - used.seconds) * seconds,
            used.trials + (math.ceil(count) if math.isfinite(count) else count),
        )
        try:
            yield
        finally:
            self.start, self.end = start, end

    def _share(self, start: Mark, end: Mark) -> float:
        seconds = (self.used.seconds - start.seconds) / max(end.seconds - start.seconds, 1e-9)
        trials = (self.used.trials - start.trials) / max(end.trials - start.trials, 1)
        return min(max(seconds, trials), 1)
