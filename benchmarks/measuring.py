"""Timing a command in a fresh process. Memory is the largest sampled sum over its process tree."""

import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

COMMAND = Path(sys.executable).with_name("ids-pipeline")
SHARED = Path(__file__).resolve().parents[2] / "shared"


def resident(process):
    total = 0
    with suppress(psutil.NoSuchProcess):
        for each in (process, *process.children(recursive=True)):
            total += each.memory_info().rss
    return total


def measure(command, folder=None):
    """Wall seconds and peak bytes of a command, which has to succeed."""
    with tempfile.TemporaryFile("w+") as log:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen([str(word) for word in command], cwd=folder, stdout=log, stderr=log)
        while process.poll() is None:
            peak = max(peak, resident(process))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.05)
        seconds = time.perf_counter() - start
        if process.returncode:
            log.seek(0)
            sys.exit(f"{command} failed:\n{log.read()}")
    return seconds, peak
