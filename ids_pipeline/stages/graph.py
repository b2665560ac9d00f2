"""The stages that are assets, in the order in which they run."""

from ids_pipeline.stages.data import clean, raw
from ids_pipeline.stages.evaluation import evaluation
from ids_pipeline.stages.model import model
from ids_pipeline.stages.partition import balanced, split
from ids_pipeline.stages.search import features, screening

STAGES = (raw, clean, split, balanced, features, screening, model, evaluation)
