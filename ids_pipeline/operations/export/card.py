"""The model card: what a bundle is, how well it did, and where it should not be trusted."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ids_pipeline.models.detector import Detector
from ids_pipeline.operations.export.parity import Parity

CARD_BYTES = 2500
"""No card is longer. It names no class or column, so its length does not depend on the data."""

FIGURES = {
    "macro_f1": "Macro-F1",
    "accuracy": "Accuracy",
    "detection_rate": "Detection rate",
    "false_alarm_rate": "False-alarm rate",
}


@dataclass(frozen=True)
class Origin:
    experiment: str
    version: int
    trained_at: datetime
    metrics: dict[str, Any]
    """On the test rows."""


def model_card(detector: Detector, origin: Origin, parity: Parity, size: int, latency: float) -> str:
    header = detector.model.header
    data = " They are synthetic, so its figures say nothing of real traffic." if detector.header.synthetic else ""
    return f"""# {origin.experiment}, version {origin.version}

An intrusion detector for network flows, made by ids-pipeline on {origin.trained_at:%Y-%m-%d}.

| | |
|---|---|
| Model | `{header.recipe.family}` on {len(detector.columns)} columns, with {header.classes} classes |
| Trained on | {header.training_rows:,} distinct rows, balancing included.{data} |
| Decision | {_decision(detector)} |
| `model.onnx` | {size / 1000:,.1f} kB; {latency * 1000:.3f} ms a flow on one thread of the exporting machine |
| Checked | The detector's decisions on {parity.held_out:,} held-out flows, and on {parity.altered} copies with \
missing values and unseen categories; probabilities within {parity.gap:.1g} |

## On the test rows

| Metric | Value |
|---|---|
{_figures(origin.metrics)}

## Use

`python example.py flows.csv` needs onnxruntime 1.22 or later and numpy. `schema.json` lists the columns of each input
and the classes. `numbers` is float32, with NaN for a missing value. `categories` is text, with "" for a missing value.
Preprocessing and the decision are inside the graph, which returns `prediction`, `attack_probability`, `alert` and
`probabilities`.

## Limits

- The figures hold for traffic like the training data, measured by the same flow meter in the same units.
- Kinds of attack that the training data lacks may pass as benign.
- The bundle does not notice drift. `ids-pipeline score` does.
"""


def _decision(detector: Detector) -> str:
    threshold = detector.header.decision.threshold
    if threshold is None:
        rule = "The class with the greatest weighted probability"
    else:
        rule = f"An attack class when the attack probability is above {threshold:.6g}"
    return rule + ("; `unknown` for a flow far from benign traffic" if detector.novelty else "")


def _figures(metrics: dict[str, Any]) -> str:
    return "\n".join(
        f"| {title} | {metrics[key]:.4f} |" for key, title in FIGURES.items() if metrics.get(key) is not None
    )
