"""Reaching a cluster, and knowing which of its workers can be given work."""

import time
from collections.abc import Iterable
from typing import Any

from distributed import Client

from ids_pipeline.errors import InputError, PipelineError
from ids_pipeline.resources.cluster.versions import PACKAGE, require_same

CONNECT_SECONDS = 10
FIRST_WORKER_SECONDS = 3
REPLACEMENT_SECONDS = 60
"""How long a run that has lost every worker waits for another."""
POLL_SECONDS = 0.5

_clients: dict[str, Client] = {}
"""One for each address. When the process ends, the workers drop whatever it sent them."""


class _Client(Client):
    def start(self, **options: Any) -> None:
        """Refused for its TLS settings, Dask's own stays half open and holds up the end of the process."""
        try:
            super().start(**options)
        except Exception:
            self.close()
            raise


class Cluster:
    """Connects when first used."""

    def __init__(self, address: str) -> None:
        self.address = address
        self._client: Client | None = None
        self._refusal: InputError | None = None
        self._admitted: set[tuple[str, str]] = set()

    @property
    def client(self) -> Client:
        if self._client is None:
            self._client = self._connect()
        if self._client.status != "running":
            raise PipelineError(
                f"The connection to the Dask scheduler at {self.address} was lost. "
                "Run again when it is back: finished trials are kept."
            )
        return self._client

    def workers(self, libraries: Iterable[str]) -> dict[str, int]:
        """The threads of each running worker, by address. All have this machine's versions of these libraries."""
        workers = self._await_workers()
        for name in (PACKAGE, "numpy", *sorted(libraries)):
            if unknown := [address for address in workers if (address, name) not in self._admitted]:
                self._admitted |= {(address, name) for address in require_same(self.client, name, unknown)}
            workers = {address: workers[address] for address in workers if (address, name) in self._admitted}
        return workers

    def running(self) -> dict[str, int]:
        """Dask pauses a worker that is short of memory."""
        workers = self.client.scheduler_info(n_workers=-1).get("workers", {})
        return {address: each["nthreads"] for address, each in sorted(workers.items()) if each["status"] == "running"}

    def _await_workers(self) -> dict[str, int]:
        end = None
        while not (workers := self.running()):
            end = end or time.monotonic() + (REPLACEMENT_SECONDS if self._admitted else FIRST_WORKER_SECONDS)
            if time.monotonic() > end:
                raise self._refuse(f"has no running workers. Start one with `dask worker {self.address}`")
            time.sleep(POLL_SECONDS)
        return workers

    def _connect(self) -> Client:
        """The client takes its certificates, and whether it insists on them, from Dask's own configuration."""
        if self._refusal:
            raise self._refusal
        if self.address not in _clients or _clients[self.address].status != "running":
            try:
                _clients[self.address] = _Client(self.address, timeout=CONNECT_SECONDS, set_as_default=False)
            except (OSError, RuntimeError, TypeError, ValueError) as error:
                raise self._refuse(
                    f"cannot be reached: {error}\nCheck the address, that `dask scheduler` runs there, and for "
                    "tls:// the certificates under `distributed.comm.tls` in Dask's configuration"
                ) from error
        return _clients[self.address]

    def _refuse(self, problem: str) -> InputError:
        """Remembered, so that the other cells of a grid do not each wait for the same answer."""
        self._client = None
        self._refusal = InputError(
            f"The Dask scheduler at {self.address} {problem}. To work on this machine, remove `compute.scheduler`."
        )
        return self._refusal
