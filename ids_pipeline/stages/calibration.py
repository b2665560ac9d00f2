"""The part of the `model` stage that spends a false-alarm budget."""

from dataclasses import asdict
from functools import cache, partial
from typing import TYPE_CHECKING

from ids_pipeline.errors import InputError
from ids_pipeline.flows.schema import LABEL, ROW_HASH
from ids_pipeline.resources.store import Summary
from ids_pipeline.stages.partition import folds, side, split
from ids_pipeline.stages.run import Cell
from ids_pipeline.stages.stage import Work

if TYPE_CHECKING:
    from ids_pipeline.models.detector import Detector
    from ids_pipeline.search.calibration.choice import Candidate
    from ids_pipeline.search.calibration.sample import Sample


def calibration_digest(cell: Cell) -> str | None:
    """Of the benign flows that set the thresholds. Refuses a budget without any, before time is spent on a model."""
    if not cell.experiment.false_alarms:
        return None
    if not split(cell).summary["rows"].get("calibration"):
        raise InputError(
            "A false-alarm budget needs benign training flows to set aside, and no benign class has two distinct ones. "
            "Add benign flows, or train without the budget."
        )
    return split(cell).files["calibration.parquet"]


def calibrated(cell: Cell, work: Work, detector: "Detector") -> tuple["Detector", Summary]:
    """The detector under the experiment's budget, if it has one."""
    if not (rate := cell.experiment.false_alarms):
        return detector, {}
    from ids_pipeline.search.calibration.budget import scores, share_of, with_thresholds
    from ids_pipeline.search.calibration.notes import cautions
    from ids_pipeline.search.calibration.thresholds import Thresholds

    detector, notes = _watching(cell, work, detector, rate) if cell.experiment.novelty else (detector, [])
    flows = side(cell, "calibration")
    benign = scores(detector, flows)
    thresholds = Thresholds.spending(benign, rate, share_of(detector))
    alerts = thresholds.alerts(benign)
    row = {
        "budget": rate,
        "benign_flows": len(alerts),
        "spent": float(alerts.mean()),
        "threshold": thresholds.attack,
        "novelty_share": share_of(detector),
    }
    work.table("calibrations", [row])
    notes += cautions(alerts, flows.select(ROW_HASH).collect().to_series().to_numpy(), rate)
    return with_thresholds(detector, thresholds), {"calibration": row, "notes": notes}


def _watching(cell: Cell, work: Work, detector: "Detector", rate: float) -> tuple["Detector", list[str]]:
    """With the novelty detector that leave-one-attack-out on training rows prefers, which may be none."""
    from ids_pipeline.models.novelty import UNKNOWN
    from ids_pipeline.search.calibration.choice import ranked
    from ids_pipeline.search.calibration.rehearsal import rehearsals
    from ids_pipeline.search.calibration.sample import Sample

    data, recipe = folds(cell), detector.model.header.recipe
    if UNKNOWN in data.header.classes:
        return detector, [f"There is no novelty detector, because a class is named {UNKNOWN!r}, as its alerts are."]
    if not (sample := Sample.of(data, recipe.seed)):
        return detector, ["There is no novelty detector: there are too few distinct flows to tell whether one helps."]
    done = []
    for rehearsal in rehearsals(data, sample, recipe, cell.run.threads):
        done.append(rehearsal)
        work.progress(len(done) / len(sample.attacks))
    return _chosen(cell, work, detector, sample, ranked(done, rate), rate)


def _chosen(
    cell: Cell, work: Work, detector: "Detector", sample: "Sample", candidates: list["Candidate"], rate: float
) -> tuple["Detector", list[str]]:
    import polars as pl

    from ids_pipeline.search.calibration.budget import fitted_novelty, with_novelty
    from ids_pipeline.search.calibration.notes import verdict
    from ids_pipeline.search.calibration.repeats import Repeats, first_quiet

    benign = side(cell, "train").filter(pl.col(LABEL).is_in(detector.header.data.benign))
    fit = cache(partial(fitted_novelty, detector, folds(cell), sample, benign.head(1).collect()))
    chosen = first_quiet(candidates, detector, fit, side(cell, "calibration"), Repeats.among(benign), rate)
    work.table("novelty_candidates", [asdict(each) | {"chosen": each is chosen} for each in candidates])
    return with_novelty(detector, fit, chosen), [verdict(chosen, candidates, sample)]
