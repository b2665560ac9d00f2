"""One experiment file."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from ids_pipeline.evaluation.settings import EvaluationSettings
from ids_pipeline.flows.partition_settings import BalanceSettings, SplitSettings
from ids_pipeline.flows.settings import DataSettings
from ids_pipeline.models.settings import ModelSettings
from ids_pipeline.operations.settings import (
    BlocklistSettings,
    DriftSettings,
    IncidentSettings,
    PromotionSettings,
    ScheduleSettings,
    WebhookSettings,
)
from ids_pipeline.resources.gate.settings import GateSettings
from ids_pipeline.search.settings import (
    METRICS,
    Budget,
    ComputeSettings,
    FeatureSettings,
    ScreeningSettings,
    TunerSettings,
)
from ids_pipeline.settings import Settings, one_of


def _named(options: Any) -> Any:
    """Key a list of options by the names that cells go by."""
    if not isinstance(options, list):
        return options
    named = {_name(option): option for option in options}
    if len(named) < len(options):
        raise ValueError("an option is listed twice")
    return named


def _name(option: Any) -> str:
    if isinstance(option, dict):
        return " ".join(
            _name(value) if key in ("method", "family") else f"{key}={_name(value)}" for key, value in option.items()
        )
    return "+".join(map(_name, option)) if isinstance(option, list) else str(option)


Named = BeforeValidator(_named)


class Grid(Settings):
    """Each key takes a list of options, or a mapping of names to options. Every combination is a cell."""

    target: tuple[Annotated[str, one_of(("binary", "category", "subcategory"))], ...] = ()
    """Targets of the layout. One that the data lacks is left out."""
    balance: Annotated[dict[str, BalanceSettings], Named] = Field(default_factory=dict)
    """Ways to balance."""
    features: Annotated[dict[str, FeatureSettings], Named] = Field(default_factory=dict)
    """Selectors."""
    model: Annotated[dict[str, ModelSettings], Named] = Field(default_factory=dict)
    """Models."""
    tuner: Annotated[dict[str, TunerSettings], Named] = Field(default_factory=dict)
    """Tuners."""
    seed: tuple[Annotated[int, Field(ge=0, lt=2**31)], ...] = ()
    """Seeds. Each draws its own split and folds."""


class Experiment(Settings):
    description: str = ""
    """Shown in the UI and the report."""
    data: DataSettings
    """The labelled flows."""
    gate: GateSettings = Field(default_factory=GateSettings)
    """The expectation suites that the data must pass."""
    split: SplitSettings = Field(default_factory=SplitSettings)
    """How rows are set aside for testing."""
    balance: BalanceSettings = Field(default_factory=BalanceSettings)
    """How rare classes are given weight."""
    features: FeatureSettings = Field(default_factory=FeatureSettings)
    """How features are selected."""
    screening: ScreeningSettings | None = None
    """Race model families, and tune the best in place of `model`."""
    model: ModelSettings = Field(default_factory=ModelSettings)
    """What is fitted."""
    tuner: TunerSettings = Field(default_factory=TunerSettings)
    """How its parameters are searched."""
    metric: Annotated[str, one_of(METRICS)] = "macro-f1"
    """What the searches maximise on the validation folds: `macro-f1`, `accuracy` or `balanced-accuracy`."""
    budget: Budget = Field(default_factory=lambda: Budget(seconds=60))
    """How long the searches of one cell may take; 60 seconds by default."""
    false_alarms: float | None = Field(None, gt=0, lt=1)
    """The share of benign flows that may raise an alert."""
    novelty: bool = True
    """Under `false_alarms`, let a novelty detector share the budget where that helps."""
    audit: Annotated[str, one_of(("data", "inflation"))] = "data"
    """`data`, which every run has, or `inflation`: also score the common shortcuts, at the cost of up to four fits."""
    evaluation: EvaluationSettings = Field(default_factory=EvaluationSettings)
    """Further evaluations."""
    promotion: PromotionSettings = Field(default_factory=PromotionSettings)
    """When a new version replaces the champion."""
    schedule: ScheduleSettings | None = None
    """Under `ui`, retrain at these times if the data or the settings have changed."""
    watch: bool = False
    """Under `ui`, retrain as soon as the data or the settings change."""
    settle_seconds: float = Field(30, ge=0)
    """The inbox and unattended runs leave a file alone until it has not changed for this long."""
    inbox: str | None = Field(None, min_length=1)
    """A folder or glob of flow files to score, each once; relative paths start at the home."""
    drift: DriftSettings = Field(default_factory=DriftSettings)
    """When a scored file counts as unlike the training flows."""
    incidents: IncidentSettings = Field(default_factory=IncidentSettings)
    """How the inbox's alerts are grouped."""
    blocklist: BlocklistSettings = Field(default_factory=BlocklistSettings)
    """Which sources the nftables set file lists."""
    webhook: WebhookSettings | None = None
    """Where incidents, drift, failed gates and rejected challengers are announced."""
    seed: int = Field(0, ge=0, lt=2**31)
    """Seeds the split, balancing, searches and model."""
    grid: Grid = Field(default_factory=Grid)
    """Options to cross and compare."""
    device: Annotated[str, one_of(("cpu", "cuda", "auto"))] = "auto"
    """`cpu`, `cuda`, or `auto`: the GPU for the deep model where there is one, else the CPU."""
    compute: ComputeSettings = Field(default_factory=ComputeSettings)
    """Where the work runs. Only a final fit on a cluster changes the result, and only slightly."""

    @model_validator(mode="after")
    def _left_out_attacks_have_a_budget(self) -> Self:
        if self.evaluation.leave_one_out and not self.false_alarms:
            raise ValueError("`evaluation.leave_one_out` measures recall at a budget: add `false_alarms: 0.01`")
        return self
