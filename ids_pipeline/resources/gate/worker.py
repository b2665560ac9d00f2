"""The worker process: reads jobs from its input and answers each on its output."""

import gc
import logging
import os
import signal
import sys
import warnings
from queue import SimpleQueue
from threading import Thread

from ids_pipeline.resources.gate.messages import Job


def _listen(jobs: SimpleQueue[bytes]) -> None:
    """The input closes when the parent ends, however it ends; the worker then stops even in mid-job."""
    with open(sys.stdin.fileno(), "rb", closefd=False) as lines:
        for line in lines:
            jobs.put(line)
    os._exit(0)


def _silence() -> None:
    """The parent alone answers Ctrl-C and speaks to the user. Errors in expectations travel in the results."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    logging.disable()
    warnings.showwarning = lambda *_, **__: None
    sys.stdout = sys.stderr


def main() -> None:
    replies, jobs = sys.stdout.buffer, SimpleQueue[bytes]()
    _silence()
    Thread(target=_listen, args=(jobs,), daemon=True).start()
    gc.disable()  # The import allocates much and frees little, so collecting during it is wasted time.
    from ids_pipeline.resources.gate.validation import answer

    gc.freeze()
    gc.enable()
    while True:
        replies.write(answer(Job.model_validate_json(jobs.get())).model_dump_json().encode() + b"\n")
        replies.flush()


if __name__ == "__main__":
    main()
