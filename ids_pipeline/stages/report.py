"""Writing the report."""

import shutil
from typing import TYPE_CHECKING

import yaml

from ids_pipeline.models.requirements import library_versions
from ids_pipeline.resources.store import Artifact, Summary
from ids_pipeline.stages.alarms import alarms
from ids_pipeline.stages.audit import audit
from ids_pipeline.stages.comparison import comparison
from ids_pipeline.stages.data import clean, raw
from ids_pipeline.stages.evaluation import benign_classes, evaluation, marks
from ids_pipeline.stages.inflation import inflation
from ids_pipeline.stages.model import best_cell, detector, model
from ids_pipeline.stages.partition import balanced, side, split
from ids_pipeline.stages.publishing import LIBRARIES
from ids_pipeline.stages.run import Cell
from ids_pipeline.stages.search import features, screening
from ids_pipeline.stages.stage import Job, Work, stage
from ids_pipeline.stages.unseen import unseen

if TYPE_CHECKING:
    from ids_pipeline.evaluation.report.material import Material

FOLDER = "report"
"""In the artifact: the page, with its figures and tables."""

_SOURCES = (
    raw, clean, split, audit, balanced, features, screening, model,
    evaluation, alarms, unseen, comparison, inflation,
)  # fmt: skip
_SHOWN_IN_UI = ("confusion", "roc", "precision_recall", "tuning", "inflated_scores", "comparison_1")


@stage(after=_SOURCES, settings=lambda e: e.model_dump(exclude={"compute"}), per_cell=False, on_demand=True)
def report(whole: Cell) -> Job:
    """One HTML page with the verdict, the evidence and how to reproduce it. `ids-pipeline report` copies it out."""
    cell = best_cell(whole.run)
    sources = {each.name: each(cell if each.per_cell else whole) for each in _SOURCES if each.applies(whole.experiment)}

    def build(work: Work) -> Summary:
        from ids_pipeline.evaluation.report import write_report

        write_report(_material(cell, sources), work.out / FOLDER, work.progress)
        (work.out / "figures").mkdir()
        for figure in (work.out / FOLDER / "figures").glob("*.png"):
            if figure.stem in _SHOWN_IN_UI:
                shutil.copy(figure, work.out / "figures")
        return {"page": f"{FOLDER}/report.html"}

    return Job([whole.run.name, [each.digest for each in sources.values()]], build, ["matplotlib", *LIBRARIES])


def _material(cell: Cell, sources: dict[str, Artifact]) -> "Material":
    from ids_pipeline.evaluation.report.material import Material

    experiment = cell.run.experiment
    settings = experiment.model_dump(mode="json", exclude_unset=True, exclude={"compute", "webhook"})
    return Material(
        name=cell.run.name,
        description=experiment.description,
        cell=cell.label,
        marks=marks(cell),
        benign=benign_classes(cell),
        metric=experiment.metric,
        settings=yaml.safe_dump(settings, sort_keys=False, allow_unicode=True, default_flow_style=None),
        libraries=library_versions(*LIBRARIES),
        summaries={name: artifact.summary for name, artifact in sources.items()},
        tables={name: each.table(name) for each in sources.values() for name in each.tables if name != "rejected_rows"},
        detector=detector(cell),
        train=side(cell, "train"),
        test=side(cell, "test"),
    )
