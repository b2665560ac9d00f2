"""Measuring what common shortcuts would add to the score."""

from ids_pipeline.resources.store import Summary
from ids_pipeline.stages.data import gated
from ids_pipeline.stages.evaluation import benign_classes, evaluation
from ids_pipeline.stages.model import best_cell, detector
from ids_pipeline.stages.partition import side, split
from ids_pipeline.stages.run import Cell
from ids_pipeline.stages.stage import Job, Work, stage


@stage(after=[evaluation], applies=lambda e: e.audit == "inflation", per_cell=False)
def inflation(whole: Cell) -> Job:
    """The honest score beside inflated ones, each with one common shortcut. They are not results."""
    cell = best_cell(whole.run)
    honest, experiment = evaluation(cell), cell.experiment

    def build(work: Work) -> Summary:
        from ids_pipeline.evaluation.inflation import Inflation, sentences
        from ids_pipeline.evaluation.pooling import Pool

        table = Inflation(
            detector(cell),
            honest.table("predictions"),
            benign_classes(cell),
            Pool.of(side(cell, "train"), side(cell, "test"), gated(cell).columns, experiment.seed),
            experiment.balance,
            split(cell).summary["method"] == "stratified",
            cell.run.threads,
        ).table(work.progress)
        work.table("inflated_scores", table)
        return {"inflated_scores": table.to_dicts(), "notes": sentences(table)}

    return Job([honest.digest, split(cell).digest, experiment.balance, experiment.seed], build)
