"""Expanding an experiment's grid."""

from itertools import product
from typing import Any

from ids_pipeline.config.experiment import Experiment, Grid


def cells(experiment: Experiment) -> list[tuple[dict[str, str], Experiment]]:
    """Each combination's option names by axis, and its settings. Without a grid there is one, with no names."""
    axes = {axis: _options(options) for axis, options in experiment.grid if options}
    plain = experiment.model_copy(update={"grid": Grid()})
    combinations = [dict(zip(axes, names, strict=True)) for names in product(*axes.values())]
    return [
        (names, varied(plain, **{axis: axes[axis][name] for axis, name in names.items()})) for names in combinations
    ]


def varied(experiment: Experiment, **sections: Any) -> Experiment:
    """A copy with some sections replaced; `target` stands for `data.target`."""
    if "target" in sections:
        sections["data"] = experiment.data.model_copy(update={"target": sections.pop("target"), "label": None})
    return experiment.model_copy(update=sections)


def _options(options: dict[str, Any] | tuple[Any, ...]) -> dict[str, Any]:
    return options if isinstance(options, dict) else {str(option): option for option in options}
