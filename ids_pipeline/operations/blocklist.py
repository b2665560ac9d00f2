"""An nftables set file of attacking sources. It is only written: loading it is the operator's decision."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from ids_pipeline.operations.settings import BlocklistSettings

Address = IPv4Address | IPv6Address
TABLE = "inet ids_pipeline"


def blocked(sources: Iterable[tuple[str, datetime]], settings: BlocklistSettings, now: datetime) -> dict[Address, int]:
    """The seconds that each address has left, given when sources were reported."""
    allowed, left = [ip_network(text) for text in settings.allow], dict[Address, int]()
    for text, reported in sources:
        address, seconds = _parsed(text), int((reported + timedelta(hours=settings.hours) - now).total_seconds())
        if address and seconds > left.get(address, 0) and not any(address in network for network in allowed):
            left[address] = seconds
    return left


def nftables(name: str, addresses: dict[Address, int]) -> str:
    """Loading it replaces the contents of the experiment's two sets. It holds no rule."""
    lines = [f"# Written by ids-pipeline for {name}. Time-outs count from loading.", f"add table {TABLE}"]
    for version in (4, 6):
        target = f"{TABLE} blocked_{name.replace('-', '_')}_v{version}"
        lines += [f"add set {target} {{ type ipv{version}_addr; flags timeout; }}", f"flush set {target}"]
        listed = sorted((address for address in addresses if address.version == version), key=int)
        lines += [f"add element {target} {{ {address} timeout {addresses[address]}s }}" for address in listed]
    return "\n".join([*lines, ""])


def _parsed(text: str) -> Address | None:
    """Rebuilt from its bytes: an IPv6 zone may hold any text. Addresses that name no one host are left out."""
    try:
        address = ip_address(ip_address(text).packed)
    except ValueError:
        return None
    address = getattr(address, "ipv4_mapped", None) or address
    special = address.is_loopback or address.is_unspecified or address.is_multicast or address.is_link_local
    return None if special or address.is_reserved else address
