"""The sections of an experiment that say how it runs unattended."""

from ipaddress import ip_network
from typing import Annotated, ClassVar
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, Field

from ids_pipeline.settings import Settings, Texts


class PromotionSettings(Settings):
    holdout: float = Field(0.05, ge=0, lt=0.5)
    """The share of rows, chosen by row hash, that no version trains on and that judges challengers."""
    min_rows: int = Field(50, ge=1)
    """With fewer distinct new holdout rows than this, the champion stays."""
    macro_f1: float = Field(0.01, ge=0, le=1)
    """How much macro-F1 a challenger may lose."""
    false_alarm_rate: float = Field(0.005, ge=0, le=1)
    """How much its false-alarm rate may rise."""
    recall: float = Field(0.02, ge=0, le=1)
    """How much recall it may lose on any one attack class."""
    noise: float = Field(2, ge=0)
    """Each tolerance grows by this many standard errors of the difference; 0 takes the holdout at face value."""


def _time_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(f"unknown time zone {name!r}. Use an IANA name such as Europe/Berlin or UTC") from None
    return name


class ScheduleSettings(Settings):
    shorthand: ClassVar = "cron"

    cron: str = Field(pattern=r"^(@[a-z]+|\S+( +\S+){4})$")
    """Five cron fields, such as `0 3 * * 1`, or a name such as `@daily`."""
    timezone: Annotated[str, AfterValidator(_time_zone)] = "UTC"
    """The IANA time zone in which `cron` is read."""


class DriftSettings(Settings):
    psi: float = Field(0.25, gt=0)
    """A feature has drifted when its population stability index is above this."""
    unseen: float = Field(0.05, ge=0, le=1)
    """A category has drifted when more than this share of rows hold a level that training lacked."""
    alert_rate: float = Field(0.25, ge=0, le=1)
    """How far the share of flows that raise an alert may be from both training's and the last inbox file's."""
    min_rows: int = Field(100, ge=1)
    """A file with fewer readable rows is not judged."""
    retrain: bool = False
    """After a drifted file, retrain as soon as there is new labelled data, without waiting for the schedule."""


class IncidentSettings(Settings):
    window_minutes: int = Field(60, ge=1, le=527_040)
    """Alerts of one source and class within one such window are one incident."""
    actions: dict[str, str] = Field(default_factory=dict)
    """The recommended action for a class, in place of the built-in advice."""


def _networks(texts: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(str(ip_network(text, strict=False)) for text in texts)


class BlocklistSettings(Settings):
    min_flows: int = Field(20, ge=1)
    """A source is listed once one file holds this many of its alerts."""
    hours: float = Field(24, gt=0, le=8760)
    """How long after that file was scored it stays listed."""
    allow: Annotated[Texts, AfterValidator(_networks)] = ()
    """Addresses and networks that are never listed."""


def _variable(name: str) -> str:
    if not (name.isascii() and name.isidentifier()):
        raise ValueError("name the environment variable that holds the address, not the address itself")
    return name


class WebhookSettings(Settings):
    shorthand: ClassVar = "variable"

    variable: Annotated[str, AfterValidator(_variable)]
    """The environment variable that holds the receiver's address."""
    timeout_seconds: float = Field(5, gt=0, le=20)
    """How long to wait for the receiver."""
