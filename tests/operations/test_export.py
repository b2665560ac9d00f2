import csv
import json
import subprocess
import sys
from dataclasses import replace
from datetime import datetime

import numpy as np
import onnx
import polars as pl
import pytest

from ids_pipeline.errors import InputError, PipelineError
from ids_pipeline.flows.schema import Schema
from ids_pipeline.models.decision import Decision
from ids_pipeline.models.detector import Detector, DetectorHeader
from ids_pipeline.models.families import EXPORTABLE, FAMILIES
from ids_pipeline.models.model import fit_final
from ids_pipeline.models.novelty import UNKNOWN, Embedding, Novelty, NoveltyHeader
from ids_pipeline.models.settings import ModelSettings
from ids_pipeline.operations.export import bundle as bundles
from ids_pipeline.operations.export.bundle import bundle_size, checked_bundle, require_free
from ids_pipeline.operations.export.card import Origin
from ids_pipeline.operations.export.conversion import to_onnx
from ids_pipeline.operations.export.shrinking import SizeLimit
from tests.models.planted import CODING, HUGE, LEVELS, folds_of, planted_rows, small_recipe

ORIGIN = Origin("x" * 80, 1, datetime(2026, 1, 1), {"macro_f1": 0.5})


def noisy_folds(classes):
    """A fifth of the labels are random, so that trees grow deep and probabilities spread."""
    rows, random = planted_rows(400, classes, seed=0), np.random.default_rng(0)
    y = np.where(random.random(400) < 0.2, random.integers(classes, size=400), rows.y)
    return folds_of(replace(rows, y=y), classes)


def around(model, **decision):
    classes = tuple("abcd"[: model.header.classes])
    schema = Schema(layout="test", features=CODING.columns, label="label", classes=classes, benign=("a",))
    rule = Decision(**{"benign": [name == "a" for name in classes], "factors": [1] * len(classes)} | decision)
    return Detector(DetectorHeader(data=schema, classes=classes, decision=rule), model)


def detector_of(family, classes=3, **fields):
    return around(fit_final(small_recipe(family, FAMILIES[family].defaults, **fields), noisy_folds(classes), 1))


@pytest.fixture(scope="module")
def flows():
    """Training rows too: their values lie on XGBoost's thresholds."""
    X = np.vstack([planted_rows(400, 3, seed=0).X[:150], planted_rows(100, 3, seed=1).X])
    X[:2, 2] = HUGE, -HUGE
    frame = pl.DataFrame(X, CODING.names).fill_nan(None)
    return frame.with_columns(service=pl.Series(LEVELS).gather(X[:, -1].astype(int)))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("family", EXPORTABLE)
def test_every_exportable_family_decides_the_same_in_onnx(family, classes, flows):
    detector = detector_of(family, classes)
    bundle = checked_bundle(detector, ORIGIN, flows)
    onnx.checker.check_model(bundle.files["model.onnx"], full_check=True)
    assert bundle.parity.gap < 1e-5
    assert bundle.size <= bundle_size(detector)


@pytest.mark.parametrize(
    ("family", "fields"),
    [
        ("xgboost", {"components": 3}),
        ("xgboost", {"params": {"gamma": 1e9}}),
        ("lightgbm", {"params": {"min_gain_to_split": 1e9}}),
        ("random-forest", {"params": {"min_samples_split": 1000}}),
        ("random-forest", {"params": {"max_depth": 3}}),
        ("logistic", {"scaling": "min-max", "components": 0.9}),
        ("elm", {"params": {"activation": "relu"}}),
    ],
)
def test_components_and_trees_without_splits_are_exported(family, fields, flows):
    assert checked_bundle(detector_of(family, **fields), ORIGIN, flows).parity.gap < 1e-5


@pytest.mark.parametrize("features", [("service",), ("rate", "bytes"), ("service", "bytes")])
@pytest.mark.parametrize("family", ["xgboost", "logistic"])
def test_any_choice_of_features_is_exported(family, features, flows):
    recipe = small_recipe(family, FAMILIES[family].defaults).model_copy(update={"features": features})
    assert checked_bundle(around(fit_final(recipe, noisy_folds(3), 1)), ORIGIN, flows).parity.gap < 1e-5


@pytest.mark.parametrize("decision", [{"factors": (1, 9, 0.2)}, {"threshold": 0.12}])
def test_the_decision_is_in_the_graph(decision, flows):
    plain = detector_of("xgboost")
    detector = around(plain.model, **decision)
    assert (detector.predict(flows)["prediction"] != plain.predict(flows)["prediction"]).any()
    assert checked_bundle(detector, ORIGIN, flows).parity.held_out == flows.height


def test_the_novelty_detector_is_in_the_graph(flows):
    """It reads columns that the model does not."""
    recipe = small_recipe("xgboost", FAMILIES["xgboost"].defaults).model_copy(update={"features": ("bytes",)})
    embedding = Embedding(coding=CODING, centre=(4, 0, 0, 0, 2, 0), scale=(0.5, 1, 2, 1, 1, 0.7))
    points = embedding.apply(planted_rows(20, 2, seed=3).X)
    novelty = Novelty(NoveltyHeader(embedding=embedding, lean=0.3, threshold=-1), points[::2], points[1::2])
    detector = replace(around(fit_final(recipe, noisy_folds(2), 1), threshold=0.6), novelty=novelty)
    assert set(detector.predict(flows)["prediction"]) == {"a", "b", UNKNOWN}
    assert checked_bundle(detector, ORIGIN, flows).parity.held_out == flows.height


def test_a_graph_that_decides_otherwise_is_refused(flows, monkeypatch):
    """It differs only where `rate` is missing, and the held-out rows have no such flow."""
    detector = detector_of("logistic", params={"C": 100.0})
    header = detector.model.header
    fill = header.preparation.model_copy(
        update={"fill": (header.preparation.fill[0], 1e9, *header.preparation.fill[2:])}
    )
    other = around(replace(detector.model, header=header.model_copy(update={"preparation": fill})))
    monkeypatch.setattr(bundles, "to_onnx", lambda _: to_onnx(other))
    with pytest.raises(PipelineError, match="refused"):
        checked_bundle(detector, ORIGIN, flows.drop_nulls("rate"))


def test_a_family_without_an_onnx_form_names_those_with_one(flows):
    with pytest.raises(InputError, match=r"knn cannot be exported.*xgboost"):
        checked_bundle(detector_of("knn"), ORIGIN, flows)
    with pytest.raises(ValueError, match="max_kb"):
        ModelSettings(family="knn", max_kb=100)


def test_the_example_scores_a_file_without_the_package(flows, tmp_path):
    detector = detector_of("xgboost")
    checked_bundle(detector, ORIGIN, flows).write(tmp_path)
    flows.write_csv(tmp_path / "flows.csv")
    with (tmp_path / "flows.csv").open("a", newline="") as file:
        csv.writer(file).writerows([["Infinity", "-", "", "", "0x7", "new"], ["many", 1, 1, 1, 1, "dns"], [1, 2]])
    blocking = "import runpy, sys; sys.modules.update(ids_pipeline=None, polars=None, onnx=None, xgboost=None)"
    script = f"{blocking}; runpy.run_path('example.py', run_name='__main__')"
    printed = subprocess.check_output([sys.executable, "-c", script, "flows.csv"], cwd=tmp_path)
    *scored, unreadable, short = map(json.loads, printed.splitlines())
    expected = detector.predict(
        pl.concat([flows, pl.DataFrame([[None] * 4 + [7.0, "new"]], flows.schema, orient="row")])
    )
    assert [row["prediction"] for row in scored] == expected["prediction"].to_list()
    np.testing.assert_allclose([row["attack_probability"] for row in scored], expected["attack_probability"], atol=1e-5)
    assert unreadable.keys() == short.keys() == {"error"}


def test_only_an_earlier_bundle_is_overwritten(flows, tmp_path):
    (tmp_path / "example.py").write_text("mine")
    with pytest.raises(InputError, match=r"holds example\.py"):
        require_free(tmp_path)
    checked_bundle(detector_of("logistic"), ORIGIN, flows).write(tmp_path / "bundle")
    require_free(tmp_path / "bundle")


def size_limit(kb, validate=lambda recipe: 0.5):
    return SizeLimit(
        kb, lambda recipe: fit_final(recipe, noisy_folds(3), 1), lambda m: bundle_size(around(m)), validate
    )


@pytest.mark.parametrize("family", ["xgboost", "lightgbm", "random-forest", "extra-tree"])
def test_a_model_is_shrunk_to_its_size_limit(family, flows):
    full = detector_of(family)
    limit = bundle_size(full) - to_onnx(full).ByteSize() // 2
    small = around(size_limit(limit / 1000).shrunk(full.model))
    assert checked_bundle(small, ORIGIN, flows).size <= limit
    fresh = planted_rows(200, 3, seed=2)
    assert (small.model.predict_proba(fresh.X).argmax(axis=1) == fresh.y).mean() > 0.7


def test_validation_chooses_among_the_ways_to_shrink():
    full = detector_of("random-forest", params={"n_estimators": 20}).model
    many, few = (size_limit(25, lambda r, s=sign: s * r.params["n_estimators"]).shrunk(full) for sign in (1, -1))
    assert len(many.estimator.trees) > len(few.estimator.trees)


@pytest.mark.parametrize("family", ["xgboost", "logistic"])
def test_a_limit_that_no_model_meets_is_an_error(family):
    with pytest.raises(InputError, match="Raise the limit"):
        size_limit(1).shrunk(detector_of(family).model)


def test_export_writes_the_champion_within_the_experiments_limit(cli, home, make_run, flows_file, tmp_path):
    model = {"family": "extra-trees", "params": {"n_estimators": 6}, "max_kb": 30}
    make_run(home, "small", data=flows_file, model=model, tuner="none", split={"folds": 2}, budget={"trials": 1})
    status, out, err = cli(home, "run", "small")
    assert (status, "To fit 30 kB" in out + err) == (0, True), err
    status, out, _ = cli(home, "export", "small", "--output", tmp_path / "bundle")
    assert (status, "ms a flow" in out) == (0, True)
    sizes = {file.name: file.stat().st_size for file in (tmp_path / "bundle").iterdir()}
    assert sizes.keys() == {"model.onnx", "schema.json", "example.py", "model-card.md"}
    assert sum(sizes.values()) <= 30_000
    assert "| Macro-F1 | 0." in (tmp_path / "bundle" / "model-card.md").read_text()
    assert cli(home, "export", "smal", "--output", tmp_path / "other")[0] == 2
