"""Experiment files: their model, and reading and writing them."""
