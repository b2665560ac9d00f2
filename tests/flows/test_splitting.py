from datetime import datetime, timedelta

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ids_pipeline.errors import InputError
from ids_pipeline.flows import sides
from ids_pipeline.flows.hashing import row_hashes
from ids_pipeline.flows.partition_settings import SplitSettings
from ids_pipeline.flows.schema import FOLD, LABEL, ROW_HASH, TIME, Column, Schema
from ids_pipeline.flows.splitting import SIDE, SplitPlan, assign

X = Column(name="x", key="x", kind="number")
PROTO = Column(name="proto", key="proto", kind="category")
SCHEMA = Schema(layout="generic", features=(X,), label="label", classes=("dos", "normal"), benign=("normal",))


def plan(method="stratified", seed=0, holdout=0.0, test_given=False, calibrate=False):
    return SplitPlan(SplitSettings(method=method), seed, ("normal",), test_given, holdout, calibrate)


def flows(values, labels):
    frame = pl.DataFrame({"x": pl.Series(values).cast(pl.Float32), LABEL: labels})
    return frame.with_columns(pl.Series(ROW_HASH, row_hashes(frame, [X])))


def placed(rows, how):
    return rows.hstack(assign(rows, how).drop(ROW_HASH))


@given(
    st.lists(st.tuples(st.integers(0, 40), st.sampled_from(["normal", "dos", "scan"])), min_size=1), st.integers(0, 9)
)
def test_equal_rows_share_a_side_and_a_fold_whatever_their_labels(pairs, seed):
    rows = placed(flows(*map(list, zip(*pairs, strict=True))), plan(seed=seed, holdout=0.1, calibrate=True))
    assert rows.group_by("x").agg(pl.struct(SIDE, FOLD).n_unique())[SIDE].max() == 1
    assert rows[FOLD].is_not_null().equals(rows[SIDE] == "train")


def test_every_class_gives_a_fifth_to_the_test_and_fills_the_folds_evenly():
    labels = ["normal"] * 8000 + ["dos"] * 2000 + ["rare"] * 10 + ["pair"] * 2 + ["single"]
    rows = placed(flows(range(len(labels)), labels), plan(holdout=0.05))
    tested = dict(rows.filter(pl.col(SIDE) == "test")[LABEL].value_counts().rows())
    assert tested == pytest.approx({"normal": 1600, "dos": 400, "rare": 2, "pair": 1}, rel=0.02)
    per_fold = rows.drop_nulls(FOLD).group_by(LABEL, FOLD).len().group_by(LABEL).agg(pl.max("len") - pl.min("len"))
    assert per_fold["len"].max() <= 1


def test_one_flow_repeated_very_often_does_not_swamp_the_test():
    values = [0] * 900 + list(range(1, 201))
    for seed in range(10):
        rows = placed(flows(values, ["dos"] * 1000 + ["normal"] * 100), plan(seed=seed))
        assert rows.filter((pl.col(SIDE) == "test") & (pl.col(LABEL) == "dos")).height == 20
        assert set(placed(rows[:, :3], plan(seed=seed, holdout=0.45)).filter(x=0)[SIDE]) == {"train"}


def test_the_holdout_is_the_same_for_any_seed_and_stays_when_data_grows():
    def held(count, seed):
        rows = placed(flows(range(count), ["normal", "dos"] * (count // 2)), plan(seed=seed, holdout=0.1))
        return set(rows.filter((pl.col(SIDE) == "holdout") & (pl.col("x") < 1000))["x"])

    assert held(1000, 0) == held(4000, 7)
    assert 70 < len(held(1000, 0)) < 130


def test_calibration_rows_are_benign():
    rows = placed(flows(range(1000), ["normal", "dos"] * 500), plan(calibrate=True))
    assert rows.filter(pl.col(SIDE) == "calibration")[LABEL].to_list() == ["normal"] * 100


def timed(labels):
    times = [datetime(2026, 1, 1) + timedelta(minutes=number // 3) for number in range(len(labels))]
    return (
        flows(range(len(labels)), labels).with_columns(pl.Series(TIME, times)).sample(fraction=1, shuffle=True, seed=0)
    )


def test_a_split_by_time_tests_on_the_latest_flows():
    rows = placed(timed(["normal", "dos"] * 300), plan("time"))
    train, test = (rows.filter(pl.col(SIDE) == side)[TIME] for side in ("train", "test"))
    assert train.max() < test.min()
    assert len(test) == 120


def test_a_side_without_benign_rows_is_refused(tmp_path):
    rows = timed(["normal", "dos"] * 50 + ["dos"] * 100).drop(ROW_HASH)
    with pytest.raises(InputError, match=r"no benign rows on the test side.*stratified"):
        sides.write(rows.lazy(), None, SCHEMA, plan("time"), tmp_path)


def test_given_test_rows_all_test_and_no_other_row_does(tmp_path):
    train, test = (flows(range(count), ["normal", "dos"] * (count // 2)).drop(ROW_HASH) for count in (100, 10))
    sides.write(train.lazy(), test.lazy(), SCHEMA, plan(test_given=True), tmp_path)
    assert pl.read_parquet(tmp_path / "test.parquet")["x"].equals(test["x"])
    assert pl.read_parquet(tmp_path / "train.parquet")["x"].equals(train["x"])


def test_row_hashes_ignore_column_order_and_tell_missing_from_zero():
    frame = pl.DataFrame({"x": pl.Series([0.0, -0.0, None, 0.0], dtype=pl.Float32), "proto": ["tcp"] * 3 + [None]})
    hashes = row_hashes(frame, [X, PROTO])
    assert np.array_equal(hashes, row_hashes(frame, [PROTO, X]))
    assert hashes[0] == hashes[1]
    assert len(set(hashes)) == 3
