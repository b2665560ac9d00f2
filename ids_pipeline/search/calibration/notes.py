"""What a user should know about how a false-alarm budget was spent, in plain sentences."""

from collections.abc import Iterator, Sequence
from math import ceil

import numpy as np

from ids_pipeline.search.calibration.choice import Candidate
from ids_pipeline.search.calibration.sample import Sample
from ids_pipeline.search.calibration.thresholds import allowance

ROUGH = 10
"""A threshold that rests on fewer alarms than this is off by a third or more."""


def percent(rate: float) -> str:
    return f"{rate * 100:.3g}%"


def cautions(alerts: np.ndarray, hashes: np.ndarray, rate: float) -> Iterator[str]:
    """About the calibration flows: which of them raise an alert, and their row hashes."""
    distinct = len(np.unique(hashes))
    advice = f"For a firm threshold, give {ceil(ROUGH / rate / distinct):,} times as many benign flows."
    if distinct * rate < 1:
        yield (
            f"{distinct:,} distinct benign flows are too few to measure a false-alarm rate of {percent(rate)}: "
            f"expect about {percent(1 / (distinct + 1))} on new traffic. {advice}"
        )
    elif distinct * rate < ROUGH:
        yield (
            f"Only {distinct:,} distinct benign flows set the threshold, so the false-alarm rate on new traffic "
            f"may be well off {percent(rate)}. {advice}"
        )
    if alerts.sum() < allowance(len(alerts), rate) / 2:
        yield (
            f"The detector spends only {percent(alerts.mean())} of its {percent(rate)} budget: so many benign flows "
            "repeat or score alike that the next lower threshold would exceed it."
        )


def verdict(chosen: Candidate, candidates: Sequence[Candidate], sample: Sample) -> str:
    alone = next(each for each in candidates if each.method is None)
    trial = f"each of {len(sample.attacks)} {'clusters of attack flows' if sample.clustered else 'attacks'}"
    if chosen is alone is not candidates[0]:
        return "There is no novelty detector: those that helped would exceed the budget on benign flows that repeat."
    if chosen is alone:
        return f"There is no novelty detector: with {trial} left out of training in turn, none helped."
    return (
        f"A novelty detector gets {percent(chosen.share)} of the false-alarm budget, and its alerts are `unknown`. "
        f"On training rows, with {trial} left out in turn, it took their recall from {alone.unseen_recall:.2f} to "
        f"{chosen.unseen_recall:.2f}."
    )
