import logging
import socket
from datetime import datetime, timedelta

import pytest

from ids_pipeline.config.files import validated
from ids_pipeline.errors import InputError
from ids_pipeline.operations.blocklist import blocked, nftables
from ids_pipeline.operations.settings import BlocklistSettings, WebhookSettings
from ids_pipeline.resources.outbox import Outbox

NOW = datetime(2030, 1, 2)
HOOK = WebhookSettings(variable="HOOK", timeout_seconds=0.2)


def messages(*ids):
    return [{"id": each, "event": "test"} for each in ids]


def test_nothing_is_lost_while_the_receiver_is_down(tmp_path, receiver, caplog):
    caplog.set_level(logging.DEBUG)
    Outbox(tmp_path).queue(messages("a", "b"))
    receiver.status = 503
    assert Outbox(tmp_path).deliver(HOOK, 10) == "the receiver answered 503"
    receiver.status, receiver.statuses = 200, [500, 500]
    assert Outbox(tmp_path).deliver(HOOK, 10) is None
    Outbox(tmp_path).queue(messages("a", "c"))
    Outbox(tmp_path).deliver(HOOK, 10)
    assert sorted(message["id"] for message in receiver.messages) == ["a", "b", "c"]
    assert "hush-hush" not in caplog.text
    assert b"hush-hush" not in (tmp_path / "outbox.sqlite").read_bytes()


def test_a_refused_message_holds_up_no_other(tmp_path, receiver):
    outbox = Outbox(tmp_path)
    outbox.queue(messages("refused", "fine"))
    receiver.statuses = [400, 400, 400, 200, 400, 400, 400]
    for _ in range(2):
        outbox.deliver(HOOK, 10)
    assert (receiver.messages, outbox.waiting) == (messages("fine"), 1)


def test_a_silent_or_unnamed_receiver_is_reported_without_its_address(tmp_path, receiver, monkeypatch):
    outbox = Outbox(tmp_path)
    outbox.queue(messages("a"))
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("HOOK", f"http://127.0.0.1:{silent.getsockname()[1]}/hush-hush")
        assert outbox.deliver(HOOK, 10) == "the receiver cannot be reached (ReadTimeout)"
    monkeypatch.setenv("HOOK", "hush-hush")
    assert "hush" not in outbox.deliver(HOOK, 10)
    monkeypatch.delenv("HOOK")
    assert (outbox.deliver(HOOK, 10), outbox.waiting) == ("$HOOK is not set", 1)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"webhook": "https://example.org/hush-hush"}, "environment variable"),
        ({"schedule": {"cron": "@daily", "timezone": "Mars/Base"}}, "time zone"),
        ({"blocklist": {"allow": "gateway"}}, "blocklist.allow"),
    ],
)
def test_bad_settings_are_explained(settings, message):
    with pytest.raises(InputError, match=message) as error:
        validated({"data": "flows.csv"} | settings, "net.yaml")
    assert "hush-hush" not in str(error.value)


@pytest.fixture
def set_file():
    texts = ["203.0.113.7", "::ffff:203.0.113.8", "2001:db8::1%x }", "10.0.0.1", "::ffff:10.0.0.2", "127.0.0.1"]
    texts += ["0.0.0.0", "255.255.255.255", "203.0.113.0/24", "198.51.100.1 }; oops", "host.example"]
    sources = [(text, NOW - timedelta(hours=23)) for text in texts] + [("203.0.113.9", NOW - timedelta(hours=25))]
    return nftables("my-net", blocked(sources, BlocklistSettings(allow="10.0.0.0/8"), NOW))


def test_only_parsed_unexpired_and_unallowed_hosts_are_listed(set_file):
    assert [line.split(maxsplit=4)[-1] for line in set_file.splitlines() if "element" in line] == [
        "blocked_my_net_v4 { 203.0.113.7 timeout 3600s }",
        "blocked_my_net_v4 { 203.0.113.8 timeout 3600s }",
        "blocked_my_net_v6 { 2001:db8::1 timeout 3600s }",
    ]
