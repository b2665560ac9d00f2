"""The few sentences that a reader should not miss."""

import polars as pl

from ids_pipeline.evaluation.report.blocks import Blocks, Checks, Tiles
from ids_pipeline.evaluation.report.material import Material
from ids_pipeline.evaluation.statistics import Estimate, bootstrap, estimate
from ids_pipeline.flows.schema import ROW_HASH

_ORIGINS = {
    "test files": "from separate test files",
    "time": "that came later than the training flows",
    "stratified": "drawn at random from the same capture as the training flows",
}
_FEW_ROWS = 30


def verdict(material: Material) -> Blocks:
    """Verdict"""
    figures, (low, high) = material.summaries["evaluation"]["metrics"], _macro_f1(material).interval
    flows = "synthetic test flows" if material.detector.header.synthetic else "test flows"
    yield (
        f"The detector ({material.summaries['model']['model']}) catches {figures['detection_rate']:.1%} of attacks and "
        f"raises a false alarm on {figures['false_alarm_rate']:.2%} of benign flows, in {figures['test_rows']:,} "
        f"{flows} {_ORIGINS[material.summaries['split']['method']]}. "
        f"Its macro-F1 is {figures['macro_f1']:.3f}, with a 95% interval of {max(low, 0):.3f} to {min(high, 1):.3f}. "
        f"{_weakest(material.tables['class_metrics'])}"
    )
    yield Tiles(
        {
            "Detection rate": f"{figures['detection_rate']:.1%}",
            "False alarms": f"{figures['false_alarm_rate']:.2%}",
            "Macro-F1": f"{figures['macro_f1']:.3f}",
            "Accuracy": f"{figures['accuracy']:.1%}",
        }
    )
    if notes := material.notes("alarms") + material.notes("comparison")[:1]:
        yield " ".join(notes)
    yield from _cautions(material)


def _macro_f1(material: Material) -> Estimate:
    predictions = material.tables["predictions"]
    flows = material.test.select(flow=ROW_HASH).collect().with_columns(predictions["label"])
    (scores,) = bootstrap(flows, [predictions["prediction"]], "macro_f1")
    return estimate([scores[0]], [scores[1:].var(ddof=1)])


def _weakest(classes: pl.DataFrame) -> str:
    row = classes.sort("f1", maintain_order=True).row(0, named=True)
    if row["f1"] == 1:
        return "It gives every test flow its right class."
    few = ", too few to judge it by" if row["test_rows"] < _FEW_ROWS else ""
    return f"It is weakest on {row['class']}: F1 {row['f1']:.2f} on {row['test_rows']:,} test rows{few}."


def _cautions(material: Material) -> Blocks:
    cautions = []
    if material.detector.header.synthetic:
        cautions.append("The flows are simulated. These figures say nothing of a real network.")
    if kept := material.detector.header.data.kept:
        cautions.append(
            f"Kept by hand, although cleaning would drop them: {', '.join(kept)}. They may inflate the score."
        )
    if cautions := cautions + material.notes("audit"):
        yield Checks([(False, caution) for caution in cautions])
