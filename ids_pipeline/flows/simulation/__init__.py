"""Seeded synthetic flows in IoTID20's columns, measured from simulated packets."""

from ids_pipeline.flows.simulation.writing import simulate

__all__ = ["simulate"]
