"""Detection at several false-alarm budgets, and on attacks that training lacks."""

from typing import TYPE_CHECKING

from ids_pipeline.flows.schema import LABEL, NAME
from ids_pipeline.resources.store import Summary
from ids_pipeline.stages.evaluation import benign_classes, evaluation
from ids_pipeline.stages.model import detector, model
from ids_pipeline.stages.partition import side, split
from ids_pipeline.stages.run import Cell
from ids_pipeline.stages.search import tuning
from ids_pipeline.stages.stage import Job, Work, stage

if TYPE_CHECKING:
    from ids_pipeline.evaluation.alarms import Reference
    from ids_pipeline.models.detector import Detector

_LEAST_HOLDOUT = 1000
"""Fewer benign flows cannot set the smallest budget."""


@stage(after=[evaluation], settings=lambda e: [e.false_alarms, e.evaluation.prevalence])
def alarms(cell: Cell) -> Job:
    """Detection and alert volume at each false-alarm budget, and recall for seen and unseen attacks apart."""
    tested, rate, prevalence = evaluation(cell), cell.experiment.false_alarms, cell.experiment.evaluation.prevalence

    def build(work: Work) -> Summary:
        from ids_pipeline.evaluation import alarms
        from ids_pipeline.evaluation.metrics import is_attack
        from ids_pipeline.search.calibration.budget import scores

        fitted, predictions = detector(cell), tested.table("predictions")
        attack, reference = is_attack(predictions, benign_classes(cell)), reference_of(cell, fitted)
        test = scores(fitted, side(cell, "test"), predictions["attack_probability"].to_numpy())
        budgets = sorted({*alarms.BUDGETS, rate or alarms.BUDGETS[0]}) if len(reference.scores.attack) else []
        points = [alarms.operating_point(reference, test, attack, each, prevalence) for each in budgets]
        points += (
            [] if rate else [{"budget": None} | alarms.outcome(attack, predictions["alert"].to_numpy(), prevalence)]
        )
        points = [point | {"deployed": point["budget"] == rate} for point in points]
        by_name = alarms.recall_by_name(predictions.filter(attack), trained_names(cell))
        work.table("operating_points", points)
        work.table("unseen_attacks", by_name)
        own = next(point for point in points if point["deployed"])
        return {
            "operating_points": points,
            "seen_recall": alarms.pooled_recall(by_name, seen=True),
            "unseen_recall": alarms.pooled_recall(by_name, seen=False),
            "notes": list(alarms.sentences(own, int((~attack).sum()), by_name)),
        }

    return Job([tested.digest, model(cell).digest, split(cell).files, tuning(cell).digest], build)


def trained_names(cell: Cell) -> list[str]:
    """The finest names of the attacks among the training rows."""
    import polars as pl

    attacks = side(cell, "train").filter(~pl.col(LABEL).is_in(benign_classes(cell)))
    return attacks.select(pl.col(NAME).unique().sort()).collect().to_series().to_list()


def reference_of(cell: Cell, fitted: "Detector") -> "Reference":
    """The calibration flows. Without a budget there are none: the promotion holdout serves, or else the folds."""
    import numpy as np
    import polars as pl

    from ids_pipeline.evaluation.alarms import Reference
    from ids_pipeline.search.calibration.budget import scores, share_of
    from ids_pipeline.search.calibration.thresholds import Scores

    if cell.experiment.false_alarms:
        return Reference("calibration", scores(fitted, side(cell, "calibration")), share_of(fitted))
    holdout = scores(fitted, side(cell, "holdout").filter(pl.col(LABEL).is_in(benign_classes(cell))))
    if len(holdout.attack) >= _LEAST_HOLDOUT:
        return Reference("holdout", holdout)
    with np.load(tuning(cell).path / "out_of_fold.npz") as rows:
        benign = np.array(fitted.header.decision.benign)[rows["y"]]
        attack = fitted.header.decision.attack_probability(rows["probabilities"][benign])
        return Reference("validation", Scores(attack.repeat(rows["weight"][benign].round().astype(int))))
