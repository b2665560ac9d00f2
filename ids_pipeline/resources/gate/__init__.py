"""The quality gate: Great Expectations suites, run on cleaned flows in a worker process."""

from ids_pipeline.resources.gate.messages import Check
from ids_pipeline.resources.gate.runner import GateRunner, validate
from ids_pipeline.resources.gate.settings import GateSettings, suite_files

__all__ = ["Check", "GateRunner", "GateSettings", "suite_files", "validate"]
