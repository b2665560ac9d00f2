"""Several weeks under the real daemon."""

import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import polars as pl
import pytest
import yaml

from ids_pipeline.atomic import write_text
from ids_pipeline.resources.registry import Registry

COMMAND = Path(sys.executable).with_name("ids-pipeline")


@contextmanager
def ui(home, log):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with log.open("a") as output:
        process = subprocess.Popen(
            [COMMAND, "--home", home.root, "ui", "--port", str(port)], stdout=output, stderr=output
        )

    def until(condition):
        deadline = time.monotonic() + 300
        while not condition():
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()[-6000:]
            time.sleep(0.2)

    try:
        yield until
    finally:
        process.send_signal(signal.SIGINT)
        process.wait(120)


@pytest.mark.slow
def test_weeks_of_unattended_operation(home, tmp_path, quick, week, put, flipped, in_seconds, receiver, cli, sql):
    settings = quick | {"watch": True, "settle_seconds": 1, "inbox": "inbox", "webhook": "HOOK"}
    settings |= {"incidents": {"window_minutes": 1440}}
    registry, log = Registry(home, "net"), tmp_path / "ui.log"
    put(home, "data/0.csv", week(0))
    write_text(home.experiments / "torn.yaml", "data: [")
    with ui(home, log) as until:
        until(lambda: "Serving dagster-webserver" in log.read_text())
        write_text(home.experiments / "net.yaml", yaml.safe_dump(settings))
        until(lambda: registry.history().line == [1])

        put(home, "data/1.csv", week(1))
        until(lambda: registry.history().line == [1, 2])

        shifted = week(2).with_columns(
            Flow_Duration=pl.when(pl.int_range(pl.len()) % 2 == 0).then("Flow_Duration").otherwise("Src_IP")
        )
        broken = put(home, "data/2.csv", shifted)
        until(lambda: receiver.of("gate_failed"))
        put(home, "inbox/a.csv", in_seconds(week(2).head(200)))
        until(lambda: receiver.of("drift") and receiver.of("incident"))

        broken.unlink()
        put(home, "data/3.csv", flipped(week(3)))
        until(lambda: receiver.of("challenger_rejected"))
        assert registry.champion().number == 2
        assert cli(home, "rollback", "net")[0] == 0

    with ui(home, log) as until:
        receiver.statuses = [503] * 4
        put(home, "inbox/b.csv", week(2)[100:400])
        query = "SELECT incident_id FROM incidents WHERE (SELECT count(*) FROM scored_files) = 2"

        def ids():
            return sorted(row["incident_id"] for row in sql(query))

        until(lambda: ids() == sorted(message["incident_id"] for message in receiver.of("incident")))

    assert len({message["id"] for message in receiver.messages}) == len(receiver.messages)
    assert [event.action for event in registry.history().events] == ["promoted", "promoted", "rejected", "rolled back"]
    assert sql("SELECT version FROM scored_files ORDER BY file") == [{"version": 2}, {"version": 1}]
    assert not receiver.statuses
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"hush-hush" in path.read_bytes()]
