import polars as pl
import pytest

from ids_pipeline.resources.ledger import Ledger
from ids_pipeline.stages.inbox import inbox, incidents

DAILY = {"inbox": "inbox", "webhook": "HOOK", "incidents": {"window_minutes": 1440, "actions": {"DoS": "Call Sam."}}}


@pytest.fixture
def work(trained, make_run, quick):
    def run(**settings):
        whole = make_run(trained, "net", **quick | DAILY | settings).whole
        incidents(whole)
        return inbox(whole)

    return run


def test_a_file_is_scored_once_whatever_its_name(trained, work, put, week, receiver, sql):
    rows = week(1).head(300)
    put(trained, "inbox/a.csv", rows)
    first = work()
    assert first.computed
    assert pl.read_csv(trained.root / first.summary["files"][0]["output"]).height == 300
    assert [check["passed"] for check in first.summary["checks"]] == [True]
    put(trained, "inbox/copy.csv", rows)
    assert not work().computed
    assert sql("SELECT file, rows, version FROM scored_files") == [{"file": "a.csv", "rows": 300, "version": 1}]


def test_quiet_traffic_is_flagged_once(trained, work, put, week):
    for number in (1, 2):
        put(trained, f"inbox/{number}.csv", week(number).filter(Cat="Normal"))
    assert [check["passed"] for check in work().summary["checks"]] == [False, True]


def test_an_incident_spans_files_and_is_announced_once(trained, work, put, week, receiver, sql):
    put(trained, "inbox/a.csv", week(1)[:150])
    work()
    put(trained, "inbox/b.csv", week(1)[150:280])
    work(blocklist={"min_flows": 10, "allow": "192.168.0.0/16"})
    found = sql("SELECT incident_id, source, class, flows, drivers, action, len(files) AS files FROM incidents")
    assert sorted(message["incident_id"] for message in receiver.of("incident")) == sorted(
        row["incident_id"] for row in found
    )
    assert max(row["files"] for row in found) == 2
    alerts = pl.read_csv(trained.operations("net") / "scored" / "*.csv").filter("alert")
    expected = {(source, name): rows for source, name, rows in alerts.group_by("Src_IP", "prediction").len().rows()}
    assert {(row["source"], row["class"]): row["flows"] for row in found} == expected
    assert all(row["drivers"] and set(row["drivers"]) <= set(week(1).columns) for row in found)
    assert {row["action"] for row in found if row["class"] == "DoS"} == {"Call Sam."}
    blocklist = (trained.operations("net") / "blocklist.nft").read_text()
    assert ("203.0.113." in blocklist, "192.168." in blocklist) == (True, False)


def test_a_crash_before_the_ledger_repeats_nothing(trained, work, put, week, receiver, sql, monkeypatch):
    put(trained, "inbox/a.csv", week(1).head(60))
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Ledger, "add", lambda *_: 1 / 0)
        work()
    assert work().computed
    [counts] = sql("SELECT (SELECT sum(alerts) FROM scored_files) = sum(flows) AS same, count(*) AS n FROM incidents")
    assert counts == {"same": True, "n": len(receiver.of("incident"))}


def test_odd_files_hold_up_no_other(trained, work, put, week, in_seconds, receiver, sql):
    rows = week(1).head(200)
    put(trained, "inbox/1-broken.csv", rows.drop("Flow_Duration"))
    put(trained, "inbox/2-empty.csv", rows.clear())
    put(trained, "inbox/3-anonymous.csv", rows.drop("Flow_ID", "Src_IP", "Dst_IP", "Timestamp"))
    put(trained, "inbox/4-seconds.csv", in_seconds(rows).with_columns(Timestamp=pl.lit("soon")))
    assert [check["passed"] for check in work().summary["checks"]] == [False, True, False]
    assert "Flow_Duration" in receiver.of("file_refused")[0]["text"]
    assert [message["file"] for message in receiver.of("drift")] == ["4-seconds.csv"]
    assert sql("SELECT file FROM drift WHERE drifted AND feature = 'Flow_Duration'") == [{"file": "4-seconds.csv"}]
    assert sql("SELECT DISTINCT source FROM incident_parts WHERE file LIKE '3%'") == [{"source": None}]


def test_a_file_that_is_still_changing_waits(trained, work, put, week):
    put(trained, "inbox/a.csv", week(1).head(10))
    result = work(settle_seconds=3600)
    assert (result.computed, result.summary["notes"]) == (False, ["a.csv is still changing and waits."])


def test_scoring_goes_on_while_the_gate_refuses(trained, make_run, quick, cli, put, week, receiver, sql):
    make_run(trained, "net", **quick | DAILY)
    put(
        trained,
        "data/1.csv",
        week(1).with_columns(pl.when(pl.int_range(2000) % 2 == 0).then("Flow_Duration").otherwise(pl.lit("oops"))),
    )
    put(trained, "inbox/a.csv", week(2).head(30))
    assert [cli(trained, "run", "net")[0] for _ in range(2)] == [3, 3]
    assert sql("SELECT version FROM scored_files") == [{"version": 1}]
    assert len(receiver.of("gate_failed")) == 1
    put(trained, "data/1.csv", week(1).drop("Flow_Duration"))
    assert cli(trained, "run", "net")[0] == 3
    assert "'Flow_Duration' ('1.csv')" in receiver.of("gate_failed")[1]["reason"]
    put(trained, "data/1.csv", week(1).drop("Label", "Cat", "Sub_Cat"))
    assert cli(trained, "run", "net")[0] == 2
    assert "1.csv lacks" in receiver.of("run_failed")[0]["reason"]
