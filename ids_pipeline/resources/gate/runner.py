"""Runs the gate in a worker process, which can import Great Expectations while the flows are being read."""

import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from ids_pipeline.errors import InputError, PipelineError
from ids_pipeline.flows.schema import Cleaned
from ids_pipeline.resources.gate.messages import Check, Job, Reply
from ids_pipeline.resources.gate.suites import read_suite

if TYPE_CHECKING:
    import polars as pl

Rows = Callable[[], "pl.LazyFrame"]

WORKER = (sys.executable, "-P", "-m", "ids_pipeline.resources.gate.worker")
"""`-P` keeps files in the current folder from being imported."""
ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1"}


class GateRunner:
    """Owns one worker, which serves one validation at a time and ends with this process."""

    def __init__(self) -> None:
        self._worker: subprocess.Popen[bytes] | None = None

    def warm(self) -> None:
        """Start the worker unless it is running, without waiting for it."""
        if self._worker is None or self._worker.poll() is not None:
            self.close()
            self._worker = subprocess.Popen(
                WORKER, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ | ENVIRONMENT
            )

    def validate(self, cleaned: Cleaned, rows: Rows, suites: Sequence[Path], out: Path) -> list[Check]:
        """One check per expectation, and Data Docs at `out/docs/index.html`. Only `flows` suites call `rows`."""
        from ids_pipeline.resources.gate.tables import write_table

        read = tuple(read_suite(path) for path in suites)
        self.warm()
        out.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=out) as folder:
            tables = tuple(Path(folder).absolute() / f"{number}.parquet" for number in range(len(read)))
            for suite, table in zip(read, tables, strict=True):
                write_table(suite, cleaned, rows, table)
            reply = self._ask(Job(suites=read, tables=tables, docs=out.absolute() / "docs"))
        if reply.refusal:
            raise InputError(reply.refusal)
        return list(reply.checks)

    def close(self) -> None:
        """End the worker. A later call starts another."""
        if self._worker:
            with suppress(BrokenPipeError), self._worker as worker:
                self._worker = None
                worker.kill()

    def _ask(self, job: Job) -> Reply:
        assert self._worker and self._worker.stdin and self._worker.stdout
        answer = b""
        try:
            with suppress(BrokenPipeError):
                self._worker.stdin.write(job.model_dump_json().encode() + b"\n")
                self._worker.stdin.flush()
            answer = self._worker.stdout.readline()
        finally:
            if not answer:  # A late answer must not be taken for the next job's.
                self.close()
        if not answer:
            raise PipelineError("The gate's worker stopped without a verdict. A `flows` suite may need more memory.")
        return Reply.model_validate_json(answer)


def validate(cleaned: Cleaned, rows: Rows, suites: Sequence[Path], out: Path) -> list[Check]:
    """`GateRunner.validate` with a worker of its own."""
    with closing(GateRunner()) as runner:
        return runner.validate(cleaned, rows, suites, out)
