"""Comparing scored flows with the training profile."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from ids_pipeline.operations.profile import Profile
from ids_pipeline.operations.scoring import Scored
from ids_pipeline.operations.settings import DriftSettings

SAMPLE_ROWS = 2000
"""Of each batch, about this many evenly spaced rows are binned."""
_FLOOR = 0.001
"""Added to each bin's share, so that an empty bin has a finite index."""


@dataclass(frozen=True)
class Finding:
    measure: str
    feature: str | None
    value: float
    threshold: float

    @property
    def drifted(self) -> bool:
        return self.value > self.threshold

    def __str__(self) -> str:
        return f"{self.feature or 'the alert rate'} ({self.measure} {self.value:.2f}, above {self.threshold:.2f})"


class DriftMeter:
    """Takes one file's readable flows batch by batch."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.counts = [np.zeros(np.shape(table)) for table in profile.counts]
        self.unseen: Counter[str] = Counter()
        self.rows = self.sampled = self.alerts = 0

    def add(self, scored: Scored) -> None:
        flows, predicted = scored.flows, scored.predicted
        step = flows.height // SAMPLE_ROWS + 1
        sample = flows.gather_every(step)
        for total, table in zip(
            self.counts, self.profile.count(sample, predicted["prediction"].gather_every(step)), strict=True
        ):
            total += table * step
        self.unseen.update(self.profile.count_unseen(flows))
        self.rows += flows.height
        self.sampled += sample.height
        self.alerts += int(predicted["alert"].sum())

    def findings(self, settings: DriftSettings, last_alert_rate: float | None = None) -> list[Finding]:
        """Every measure, the worst first. None for a file that is too small to judge.

        Training files often hold far more attacks than traffic does, so a rate like the last file's is no drift.
        """
        if self.rows < settings.min_rows:
            return []
        profile = self.profile
        usual_rates = [rate for rate in (profile.alert_rate, last_alert_rate) if rate is not None]
        change = min(abs(self.alerts / self.rows - rate) for rate in usual_rates)
        found = [Finding("change", None, change, settings.alert_rate)]
        for name, bins, before, now in zip(
            profile.coding.names, profile.bins, profile.counts, self.counts, strict=True
        ):
            noise = 3 * bins.size / self.sampled
            found.append(Finding("psi", name, stability_index(np.array(before), now), settings.psi + noise))
        for name, usual in profile.unseen.items():
            found.append(Finding("unseen", name, self.unseen[name] / self.rows, usual + settings.unseen))
        return sorted(found, key=lambda finding: finding.threshold - finding.value)


def stability_index(before: np.ndarray, now: np.ndarray) -> float:
    """PSI between two tables of rows by class and bin.

    Training's classes are mixed in today's proportions, so that a quiet or a busy day is not drift in every feature.
    """
    before = before + before.sum(axis=0) / before.sum()
    expected = now.sum(axis=1) @ (before / before.sum(axis=1, keepdims=True)) / now.sum() + _FLOOR
    observed = now.sum(axis=0) / now.sum() + _FLOOR
    return float(((observed - expected) * np.log(observed / expected)).sum())


def described(findings: list[Finding]) -> str:
    """The worst of what has drifted; empty if nothing has."""
    drifted = [str(finding) for finding in findings if finding.drifted]
    return ", ".join(drifted[:3]) + (f" and {len(drifted) - 3} more" if len(drifted) > 3 else "")
