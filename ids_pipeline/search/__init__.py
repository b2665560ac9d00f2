"""Searching for a good recipe, on training rows only."""
