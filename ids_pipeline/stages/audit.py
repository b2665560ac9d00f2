"""Auditing the data on both sides of the split."""

from ids_pipeline.resources.store import Summary
from ids_pipeline.stages.data import gated
from ids_pipeline.stages.partition import side, split
from ids_pipeline.stages.run import Cell
from ids_pipeline.stages.stage import Job, Work, stage

CHECKS = {
    "repeats": "Few rows repeat another row's features.",
    "twins": "Few test rows have the same features as a training row.",
    "contradictions": "Rows with equal features rarely have different labels.",
    "unseen": "Few test rows are of a kind that training lacks.",
    "shortcuts": "No single feature gives the label away.",
    "shift": "Test and training flows are distributed alike.",
}


@stage(after=[split], checks=CHECKS)
def audit(cell: Cell) -> Job:
    """What in the data could make the test score mislead. It warns; nothing downstream depends on it."""
    schema, files = gated(cell).columns, split(cell).files

    def build(work: Work) -> Summary:
        from ids_pipeline.evaluation import audit as auditing

        findings, features = auditing.audit(side(cell, "train"), side(cell, "test"), schema)
        work.table("audit_findings", [vars(finding) for finding in findings])
        work.table("feature_signals", features)
        checks = [
            {"group": found.name, "name": found.name, "passed": found.passed, "blocking": False, "detail": found.detail}
            for found in findings
        ]
        return {"checks": checks, "notes": [found.detail for found in findings if not found.passed]}

    return Job([files["train.parquet"], files["test.parquet"], schema], build)
