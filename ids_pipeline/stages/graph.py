"""The stages that are assets, in the order in which they run."""

from ids_pipeline.config.experiment import Experiment
from ids_pipeline.stages import publishing
from ids_pipeline.stages.alarms import alarms
from ids_pipeline.stages.audit import audit
from ids_pipeline.stages.champion import champion
from ids_pipeline.stages.comparison import comparison
from ids_pipeline.stages.data import clean, raw
from ids_pipeline.stages.evaluation import evaluation
from ids_pipeline.stages.inbox import inbox, incidents
from ids_pipeline.stages.inflation import inflation
from ids_pipeline.stages.model import model
from ids_pipeline.stages.partition import balanced, split
from ids_pipeline.stages.report import report
from ids_pipeline.stages.search import features, screening
from ids_pipeline.stages.stage import Stage
from ids_pipeline.stages.unseen import unseen

STAGES = (
    raw,
    clean,
    split,
    audit,
    balanced,
    features,
    screening,
    model,
    evaluation,
    alarms,
    unseen,
    comparison,
    inflation,
    champion,
    inbox,
    incidents,
)

warehouse = Stage(publishing.warehouse, after=[stage for stage in STAGES if not stage.on_demand], per_cell=False)


def stages_of(experiment: Experiment) -> tuple[Stage, ...]:
    return (*(stage for stage in STAGES if stage.applies(experiment)), warehouse, report)
