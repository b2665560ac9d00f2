from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
from sklearn import metrics as reference

from ids_pipeline.evaluation.metrics import class_metrics, confusion_matrix, metrics
from ids_pipeline.evaluation.sketch import confusion_svg

TRAINED = ("dos", "mqtt", "scan", "web")
BENIGN = ("mqtt", "web")


def predictions(labels, predicted, probabilities=None):
    probabilities = np.full((len(labels), 4), 0.25) if probabilities is None else probabilities
    table = {"label": labels, "prediction": predicted, "probabilities": probabilities}
    return pl.DataFrame(table).with_columns(
        alert=~pl.col("prediction").is_in(BENIGN), attack_probability=probabilities[:, 0] + probabilities[:, 2]
    )


@pytest.fixture(params=range(3))
def noisy(request):
    """With tied scores, a class that training lacked, two benign classes and `unknown`."""
    rng = np.random.default_rng(request.param)
    labels = rng.choice([*TRAINED, "worm"], 600, p=[0.3, 0.3, 0.05, 0.3, 0.05])
    probabilities = (rng.dirichlet(np.ones(4), 600) + 0.3 * (labels[:, None] == np.array(TRAINED))).round(1)
    predicted = np.where(rng.random(600) < 0.05, "unknown", np.array(TRAINED)[probabilities.argmax(axis=1)])
    return predictions(labels, predicted, probabilities)


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
def test_metrics_agree_with_scikit_learn(noisy):
    truth, predicted, score, alert = (
        noisy[c].to_numpy() for c in ("label", "prediction", "attack_probability", "alert")
    )
    attack, present = ~np.isin(truth, BENIGN), {"labels": np.unique(truth), "zero_division": 0}
    against_rest = reference.multilabel_confusion_matrix(truth, predicted, labels=present["labels"])
    assert metrics(noisy, BENIGN) == pytest.approx(
        {
            "accuracy": reference.accuracy_score(truth, predicted),
            "balanced_accuracy": reference.balanced_accuracy_score(truth, predicted),
            "precision": reference.precision_score(truth, predicted, average="macro", **present),
            "recall": reference.recall_score(truth, predicted, average="macro", **present),
            "specificity": np.mean(against_rest[:, 0, 0] / against_rest[:, 0].sum(axis=1)),
            "macro_f1": reference.f1_score(truth, predicted, average="macro", **present),
            "weighted_f1": reference.f1_score(truth, predicted, average="weighted", **present),
            "mcc": reference.matthews_corrcoef(truth, predicted),
            "roc_auc": reference.roc_auc_score(attack, score),
            "pr_auc": reference.average_precision_score(attack, score),
            "detection_rate": reference.recall_score(attack, alert),
            "false_alarm_rate": 1 - reference.recall_score(~attack, ~alert),
            "alert_precision": reference.precision_score(attack, alert),
            "binary_accuracy": reference.accuracy_score(attack, alert),
            "test_rows": 600,
        }
    )


def test_class_metrics_agree_with_scikit_learn(noisy):
    table = class_metrics(noisy, BENIGN, TRAINED)
    assert table["class"].to_list() == [*TRAINED, "worm"]
    expected = reference.precision_recall_fscore_support(noisy["label"], noisy["prediction"], labels=TRAINED)
    for column, values in zip(("precision", "recall", "f1", "test_rows"), expected, strict=True):
        assert table[column].to_list()[:4] == pytest.approx(values)
    scan = noisy["label"] == "scan", noisy["probabilities"].to_numpy()[:, 2]
    assert table["roc_auc"][2] == pytest.approx(reference.roc_auc_score(*scan))
    assert table["pr_auc"][2] == pytest.approx(reference.average_precision_score(*scan))
    worm = table.row(-1, named=True)
    assert (worm["in_training"], worm["recall"], worm["precision"], worm["roc_auc"]) == (False, 0, None, None)
    assert worm["alert_rate"] == pytest.approx(noisy.filter(label="worm")["alert"].mean())


def test_figures_that_the_rows_leave_undefined_are_none():
    figures = metrics(predictions(["web"] * 3, ["web"] * 3), BENIGN)
    undefined = {name for name, value in figures.items() if value is None}
    assert undefined == {"specificity", "mcc", "roc_auc", "pr_auc", "detection_rate", "alert_precision"}


def test_one_benign_class_for_another_is_an_error_but_no_false_alarm():
    figures = metrics(predictions(["web", "dos"], ["mqtt", "unknown"]), BENIGN)
    assert (figures["accuracy"], figures["false_alarm_rate"], figures["detection_rate"]) == (0, 0, 1)


def test_class_names_stay_text_in_the_sketch():
    name = "<script>&\x00</script>"
    drawing = ElementTree.fromstring(
        confusion_svg(*confusion_matrix(predictions([name] * 1200, ["web"] * 1200)), "a<b")
    )
    assert {"<script>& </script>", "1,200", "a<b"} <= {node.text for node in drawing.iter()}
