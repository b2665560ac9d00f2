import numpy as np
import polars as pl
import pytest

from ids_pipeline.flows.balancing import balanced, real_folds
from ids_pipeline.flows.folds import ALL, Folds
from ids_pipeline.flows.hashing import row_hashes
from ids_pipeline.flows.partition_settings import BalanceSettings
from ids_pipeline.flows.schema import FOLD, LABEL, NAME, ROW_HASH, Column, Schema
from ids_pipeline.flows.smote import synthesise

COLUMNS = (Column(name="size", key="size", kind="number"), Column(name="proto", key="proto", kind="category"))
FEATURES = ("size", "proto")


def folds_of(counts, repeats=1):
    """Sizes tell a row's fold: those of fold k lie between 1000 k and 1000 k + 100."""
    labels = [name for name, count in counts.items() for _ in range(count)]
    fold = np.arange(len(labels)) % 3
    sizes = fold * 1000 + np.random.default_rng(0).uniform(0, 100, len(labels))
    frame = pl.DataFrame({"size": sizes.astype(np.float32), LABEL: labels, NAME: labels, FOLD: fold.astype(np.int8)})
    frame = frame.with_columns(proto=pl.Series(["icmp", "udp"]).gather(np.arange(len(labels)) % 2))
    frame = frame.with_columns(pl.Series(ROW_HASH, row_hashes(frame, COLUMNS)))
    schema = Schema(layout="generic", features=COLUMNS, label="label", classes=tuple(counts), benign=("normal",))
    return real_folds(pl.concat([frame] * repeats).lazy(), schema, 0)


def totals(folds, fold=ALL, cap=None):
    weights = folds.training(fold, FEATURES, cap).class_weight(len(folds.header.classes))
    return dict(zip(folds.header.classes, weights, strict=True))


def test_the_cap_limits_both_the_factor_and_the_rows():
    made = balanced(
        folds_of({"normal": 900, "dos": 300, "scan": 60, "rare": 6}), BalanceSettings(max_rows=200, power=0), 0
    )
    assert totals(made) == {"normal": 900, "dos": 300, "scan": 200, "rare": 60}


@pytest.mark.parametrize("rows", [1, 2, 3, 4, 5])
def test_a_tiny_class_can_be_balanced_fully(rows):
    made = balanced(folds_of({"normal": 90, "rare": rows}), BalanceSettings(max_rows=None, max_factor=None), 0)
    assert totals(made) == {"normal": 90, "rare": 90}


def test_no_validation_row_is_a_parent_or_synthetic():
    real = folds_of({"normal": 300, "rare": 12})
    made = balanced(real, BalanceSettings(), 0)
    assert made.training(2, FEATURES).X[:, 0].max() <= 1100
    assert made.training(0, FEATURES).X[:, 0].min() >= 1000
    assert np.array_equal(made.validation(1, FEATURES).X, real.validation(1, FEATURES).X)


def test_synthetic_rows_keep_categories_together_whole_numbers_whole_and_constants_exact():
    random = np.random.default_rng(0)
    kind = random.integers(0, 2, 8)
    X = np.column_stack([kind * 4, kind + 7, random.integers(0, 1000, 8), np.full(8, 0.1), np.where(kind, np.nan, 2.5)])
    made = synthesise(X.astype(np.float32), np.array([True, True, False, False, False]), 500, 5, 0)
    assert {(a, b, bool(np.isnan(e))) for a, b, _, _, e in made.tolist()} == {(0, 7, False), (4, 8, True)}
    assert np.array_equal(made[:, 2], made[:, 2].round())
    assert len(set(made[:, 2])) > 100
    assert set(made[:, 3]) == {np.float32(0.1)}


def test_weights_and_none_add_no_rows():
    real = folds_of({"normal": 90, "dos": 10})
    assert totals(balanced(real, BalanceSettings(method="none"), 0)) == {"normal": 90, "dos": 10}
    weighted = balanced(real, BalanceSettings(method="weights", power=1), 0)
    assert totals(weighted) == pytest.approx({"normal": 50, "dos": 50})
    assert len(weighted.training(ALL, FEATURES)) == 100


def test_repeats_become_weights_and_a_cap_keeps_the_class_totals(tmp_path):
    folds_of({"normal": 90, "dos": 10}, repeats=3).save(tmp_path)
    folds = Folds.load(tmp_path)
    assert len(folds.real) == 100
    assert len(folds.training(ALL, FEATURES, 20)) == 30
    assert totals(folds, cap=20) == pytest.approx({"normal": 270, "dos": 30})
