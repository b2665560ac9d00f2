import numpy as np
import polars as pl
import pytest

from ids_pipeline.evaluation.audit import audit
from ids_pipeline.flows.hashing import row_hashes
from ids_pipeline.flows.schema import LABEL, NAME, ROW_HASH, Column, Schema

KINDS = {"bytes": "number", "gaps": "number", "port": "number", "service": "category"}
FEATURES = tuple(Column(name=name, key=name, kind=kind) for name, kind in KINDS.items())
SCHEMA = Schema(layout="generic", features=FEATURES, label="label", classes=("dos", "ok"), benign=("ok",))
ATTACK = pl.col(LABEL) == "dos"


def flows(rows, seed):
    rng = np.random.default_rng(seed)
    attack = rng.random(rows) < 0.1
    columns = {
        "bytes": rng.normal(attack * 1.5),
        "gaps": np.where(rng.random(rows) < 0.2, np.nan, rng.exponential(size=rows)),
        "port": rng.integers(65536, size=rows),
        "service": rng.choice(["dns", "http", "ssh"], rows),
        LABEL: np.where(attack, "dos", "ok"),
    }
    return pl.DataFrame(columns, nan_to_null=True)


def audited(train, test):
    sides = [side.cast({"bytes": pl.Float32, "gaps": pl.Float32, "port": pl.Float32}) for side in (train, test)]
    sides = [
        side.with_columns(pl.Series(ROW_HASH, row_hashes(side, FEATURES)), pl.col(LABEL).alias(NAME)) for side in sides
    ]
    return {finding.name: finding for finding in audit(*(side.lazy() for side in sides), SCHEMA)[0]}


def failed(findings):
    return {name for name, finding in findings.items() if not finding.passed}


@pytest.mark.parametrize("rows", [30, 300, 30_000])
def test_clean_data_raises_nothing(rows):
    assert failed(audited(flows(rows, 0), flows(rows // 4, 1))) == set()


@pytest.mark.parametrize(
    "planted",
    [
        {"port": pl.when(ATTACK).then(pl.lit(4444)).otherwise("port")},
        {
            "port": pl.when(ATTACK)
            .then(pl.col("port") / 1e3 + 7e4)
            .otherwise(pl.col("port") + (pl.col("port") > 3e4) * 1e5)
        },
        {"gaps": pl.when(~ATTACK).then(pl.col("gaps").fill_null(1))},
        {"service": pl.when(ATTACK).then(pl.lit("irc")).otherwise("service")},
    ],
    ids=["one value", "a range in the middle", "missing", "a level"],
)
def test_a_column_that_gives_the_label_away_is_named(planted):
    findings = audited(flows(5000, 0).with_columns(**planted), flows(1000, 1).with_columns(**planted))
    assert failed(findings) == {"shortcuts"}
    assert [name for name in KINDS if f"{name} (" in findings["shortcuts"].detail] == list(planted)


@pytest.mark.parametrize("moved", [{"gaps": pl.col("gaps") * 4}, {"gaps": pl.lit(None)}, {"service": pl.lit("quic")}])
def test_a_shifted_column_is_named(moved):
    findings = audited(flows(5000, 0), flows(1000, 1).with_columns(**moved))
    assert failed(findings) == {"shift"}
    assert [name for name in KINDS if f"{name} (" in findings["shift"].detail] == list(moved)


def test_twins_and_repeats_are_counted():
    train = flows(1000, 0)
    findings = audited(train, pl.concat([train.head(200), flows(300, 1)]))
    assert failed(findings) == {"twins", "repeats"}
    assert (findings["twins"].value, findings["repeats"].value) == (200 / 500, 200 / 1500)


def test_contradictions_give_the_ceiling():
    test = flows(950, 1)
    flipped = test.filter(~ATTACK).head(50).with_columns(pl.lit("dos").alias(LABEL))
    findings = audited(flows(2000, 0), pl.concat([test, flipped]))
    assert failed(findings) == {"contradictions"}
    assert findings["contradictions"].value == 0.95
    assert "95.00% on the test rows" in findings["contradictions"].detail


def test_kinds_that_training_lacks_are_named():
    test = pl.concat([flows(950, 1), flows(50, 2).with_columns(pl.lit("worm").alias(LABEL))])
    findings = audited(flows(2000, 0), test)
    assert failed(findings) == {"unseen"}
    assert "50 of 1,000" in findings["unseen"].detail
    assert "worm" in findings["unseen"].detail
