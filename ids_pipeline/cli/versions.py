"""`promote` and `rollback`: choose the champion by hand."""

from ids_pipeline.cli.console import out
from ids_pipeline.home import Home
from ids_pipeline.resources.registry import Event, Registry
from ids_pipeline.resources.registry_tables import record_history
from ids_pipeline.resources.warehouse import Warehouse


def promote(home: Home, name: str, version: int) -> None:
    registry = Registry(home, name)
    _announce(home, registry, registry.promote(version))


def rollback(home: Home, name: str) -> None:
    registry = Registry(home, name)
    _announce(home, registry, registry.rollback())


def _announce(home: Home, registry: Registry, event: Event) -> None:
    replaced = f", in place of version {event.previous}" if event.previous not in (None, event.version) else ""
    out.print(f"Version {event.version} is the champion of {registry.name}{replaced}.")
    record_history(home, registry)
    Warehouse(home).publish()
