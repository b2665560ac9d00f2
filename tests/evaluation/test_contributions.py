import numpy as np
import polars as pl
import pytest

from ids_pipeline.evaluation.contributions import drivers
from ids_pipeline.flows.balancing import real_folds
from ids_pipeline.flows.schema import FOLD, LABEL, NAME, ROW_HASH, Column, Schema
from ids_pipeline.models.decision import Decision
from ids_pipeline.models.detector import Detector, DetectorHeader
from ids_pipeline.models.model import fit_final
from ids_pipeline.models.recipe import Recipe

FEATURES = ("noise", "rate", "ports")


def fitted(classes, **recipe):
    """A high `rate` makes a flow dos, and many `ports` a scan."""
    rng = np.random.default_rng(0)
    labels = rng.choice(classes, 400)
    values = rng.normal(size=(400, 3)) + 8 * (labels[:, None] == np.array(["", "dos", "scan"]))
    keys = {LABEL: labels, NAME: labels, ROW_HASH: np.arange(400, dtype=np.uint64), FOLD: np.zeros(400, np.int8)}
    flows = pl.DataFrame(dict(zip(FEATURES, values.T.astype(np.float32), strict=True)) | keys)
    columns = tuple(Column(name=name, key=name, kind="number") for name in FEATURES)
    schema = Schema(layout="generic", features=columns, label="label", classes=classes, benign=("ok",))
    folds = real_folds(flows.lazy(), schema, 0)
    decision = Decision(benign=folds.header.benign, factors=(1,) * len(classes))
    header = DetectorHeader(data=schema, classes=classes, decision=decision)
    return Detector(header, fit_final(Recipe(features=FEATURES, **recipe), folds, 1)), flows


@pytest.mark.parametrize("classes", [("dos", "ok"), ("ok", "scan"), ("dos", "ok", "scan")])
@pytest.mark.parametrize(
    "recipe",
    [
        {"family": "xgboost", "params": {"rounds": 10}},
        {"family": "xgboost", "params": {"rounds": 10}, "components": 3},
        {"family": "decision-tree"},
    ],
    ids=["shap", "components", "permutation"],
)
def test_the_planted_feature_drives_its_class(classes, recipe):
    detector, flows = fitted(classes, **recipe)
    for name in set(classes) - {"ok"}:
        found = drivers(detector, flows.filter(pl.col(LABEL) == name), name, flows)
        assert next(iter(found)) == {"dos": "rate", "scan": "ports"}[name]
        assert sum(found.values()) == pytest.approx(1)


def test_no_class_or_no_flows_has_no_drivers():
    detector, flows = fitted(("dos", "ok"), family="decision-tree")
    assert drivers(detector, flows, "unknown") == drivers(detector, flows.clear(), "dos") == {}
