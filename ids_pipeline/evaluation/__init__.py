"""Judging detectors and data. Nothing here feeds back into a choice of model."""
