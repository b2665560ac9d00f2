"""Spending a false-alarm budget: the thresholds, the novelty detector, and the choice between the two."""
