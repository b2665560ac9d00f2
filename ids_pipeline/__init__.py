"""Turn labelled network flows into intrusion detectors. `load_detector` scores frames with one."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ids_pipeline.api import load_detector

__all__ = ["load_detector"]


def __getattr__(name: str) -> Any:
    if name == "load_detector":
        from ids_pipeline.api import load_detector

        return load_detector
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
