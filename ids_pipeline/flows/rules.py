"""Labelling one's own flows by address, port and time."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import reduce
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from operator import and_
from typing import Annotated, Self

import polars as pl
from pydantic import AfterValidator, ConfigDict, Field, model_validator

from ids_pipeline.flows.schema import Role
from ids_pipeline.settings import Settings, Texts

CONFLICT = "conflicting rules"
Span = tuple[int, int]


def _number(address: IPv4Address | IPv6Address) -> int:
    """Both kinds of address on one line, IPv4 where IPv6 maps it."""
    return int(address) + (0xFFFF << 32 if address.version == 4 else 0)


def _networks(texts: Sequence[str]) -> list[Span]:
    networks = [ip_network(text, strict=False) for text in texts]
    return [(_number(network[0]), _number(network[-1])) for network in networks]


def _ports(texts: Sequence[str]) -> list[Span]:
    found = [re.fullmatch(r"(\d{1,5})(?:-(\d{1,5}))?", text) for text in texts]
    spans = [(int(match[1]), int(match[2] or match[1])) for match in found if match]
    if len(spans) < len(texts) or not all(low <= high < 65536 for low, high in spans):
        raise ValueError("give ports such as 23, or ranges such as 8000-8100")
    return spans


def _naive(time: datetime) -> datetime:
    return time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time


Networks = Annotated[Texts, Field(min_length=1), AfterValidator(lambda texts: _networks(texts) and texts)]
Ports = Annotated[Texts, Field(min_length=1), AfterValidator(lambda texts: _ports(texts) and texts)]
Time = Annotated[datetime, AfterValidator(_naive)]


class Rule(Settings):
    """A flow matches when it meets every condition that the rule has."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    label: str = Field(min_length=1)
    """The class of matching flows."""
    address: Networks = ()
    """Addresses or networks, at either end."""
    source: Networks = ()
    """Addresses or networks that the flow comes from."""
    destination: Networks = ()
    """Addresses or networks that it goes to."""
    port: Ports = ()
    """Destination ports, or ranges of them."""
    start: Time | None = None
    """Flows that begin at this time or later."""
    end: Time | None = None
    """Flows that begin before this time."""

    @model_validator(mode="after")
    def _can_match_some(self) -> Self:
        if not self.conditions():
            raise ValueError("a rule needs an address, a port or a time; `otherwise` labels all remaining flows")
        if self.start and self.end and self.start >= self.end:
            raise ValueError("`start` must be before `end`")
        return self

    def conditions(self) -> list[pl.Expr]:
        """On columns named by role."""
        either = [_within(role, _networks(self.address)) for role in ("source", "destination") if self.address]
        spans = {
            "source": _networks(self.source),
            "destination": _networks(self.destination),
            "destination_port": _ports(self.port),
        }
        return [
            *([pl.any_horizontal(either)] if either else []),
            *(_within(role, wanted) for role, wanted in spans.items() if wanted),
            *([pl.col("time") >= self.start] if self.start else []),
            *([pl.col("time") < self.end] if self.end else []),
        ]


class Rules(Settings):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    rules: tuple[Rule, ...] = ()
    """Their order does not matter."""
    otherwise: str | None = Field(None, min_length=1)
    """The class of flows that no rule matches. Without it they stay unlabelled."""

    @property
    def roles(self) -> list[Role]:
        """The columns that the rules read."""
        names = {name for rule in self.rules for each in rule.conditions() for name in each.meta.root_names()}
        return sorted(names)  # type: ignore[arg-type]

    def apply(self, flows: pl.DataFrame) -> pl.DataFrame:
        """`label` and `conflict` for flows that have a column for each role.

        A flow that a rule might match, were its address, port or time readable, is not given to `otherwise`.
        """
        addresses = [_numbers(flows[role]) for role in ("source", "destination") if role in flows]
        found = flows.lazy().with_columns(
            *addresses, rule=pl.lit(None, pl.Int32), rival=pl.lit(None, pl.Int32), open=False
        )
        for number, rule in enumerate(self.rules, 1):
            match = reduce(and_, rule.conditions())
            differing = pl.col("rule").is_in([n for n, other in enumerate(self.rules, 1) if other.label != rule.label])
            found = found.with_columns(
                pl.coalesce("rule", pl.when(match).then(number)),
                pl.coalesce("rival", pl.when(match & differing).then(number)),
                pl.col("open") | match.is_null(),
            )
        labels = pl.Series([None, *(rule.label for rule in self.rules)], dtype=pl.String)
        label, rival = (pl.lit(labels).gather(pl.col(name).fill_null(0)) for name in ("rule", "rival"))
        rest = pl.when(~pl.col("open")).then(pl.lit(self.otherwise, pl.String))
        return found.select(
            label=pl.when(pl.col("rival").is_null()).then(pl.coalesce(label, rest)),
            conflict=pl.format("rule {} says {} and rule {} says {}", "rule", label, "rival", rival),
        ).collect()


def _within(column: str, spans: list[Span]) -> pl.Expr:
    value = pl.col(column).cast(pl.UInt128, strict=False)
    return pl.any_horizontal(value.is_between(pl.lit(low, pl.UInt128), pl.lit(high, pl.UInt128)) for low, high in spans)


def _numbers(addresses: pl.Series) -> pl.Series:
    """Each distinct address is parsed once."""

    def parsed(text: str) -> int | None:
        try:
            return _number(ip_address(text.strip()))
        except ValueError:
            return None

    distinct = addresses.drop_nulls().unique()
    return addresses.replace_strict(distinct, pl.Series(map(parsed, distinct), dtype=pl.UInt128), default=None)
