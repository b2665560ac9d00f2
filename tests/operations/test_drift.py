import numpy as np
import polars as pl
import pytest

from ids_pipeline.flows.batches import conform
from ids_pipeline.flows.layouts import load_layouts
from ids_pipeline.operations.drift import DriftMeter, stability_index
from ids_pipeline.operations.profile import Bins
from ids_pipeline.operations.scoring import score_batch
from ids_pipeline.operations.settings import DriftSettings
from ids_pipeline.resources.registry import Registry
from ids_pipeline.stages.champion import champion


def findings(home, rows):
    version = Registry(home, "net").champion()
    detector, meter = version.load(), DriftMeter(version.profile())
    meter.add(score_batch(detector, conform(rows, detector.columns, load_layouts(None))))
    return meter.findings(DriftSettings())


def drifted(home, rows):
    return {(each.measure, each.feature) for each in findings(home, rows) if each.drifted}


@pytest.mark.parametrize("rows", [120, 2000])
def test_another_ordinary_week_has_not_drifted(first_week, week, rows):
    assert findings(first_week, week(1).head(rows))
    assert not drifted(first_week, week(1).head(rows))


def test_a_small_file_is_not_judged(first_week, week, in_seconds):
    assert not findings(first_week, in_seconds(week(1).head(20)))


def test_seconds_for_microseconds_are_caught(first_week, week):
    rows = week(1).with_columns(pl.col("Flow_Duration").cast(pl.Float64) / 1e6)
    assert ("psi", "Flow_Duration") in drifted(first_week, rows)


def test_a_change_of_unit_shows_in_a_mostly_zero_column():
    rng = np.random.default_rng(0)
    values = (rng.lognormal(9, 2, 5000) * (rng.random(5000) < 0.15)).astype(np.float32)
    bins = Bins.of_numbers(values)
    before, now = (np.bincount(bins.sort(each), minlength=bins.size)[None] for each in (values, values / 1e6))
    assert stability_index(before, now) > DriftSettings().psi


def test_a_quiet_day_moves_the_alert_rate_alone(first_week, week):
    assert drifted(first_week, week(1).filter(Cat="Normal")) == {("change", None)}


def test_unseen_categories_are_scored_and_flagged(home, make_run, quick, put, week):
    rows = week(0).with_columns(pl.col("Protocol").replace({"6": "tcp", "17": "udp"}))
    put(home, "data/0.csv", rows)
    champion(make_run(home, "net", **quick).whole)
    assert not drifted(home, rows)
    assert ("unseen", "Protocol") in drifted(home, rows.with_columns(pl.col("Protocol").replace("udp", "quic")))
