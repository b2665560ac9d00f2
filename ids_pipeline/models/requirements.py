"""What an experiment needs of this installation, checked before any work."""

import json
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from itertools import islice

from ids_pipeline.errors import InputError, suggestion
from ids_pipeline.models.families import FAMILIES

EXTRAS = {"deep": "torch", "distributed": "distributed"}
"""Each optional extra, and a module that it installs."""


def require(family: str, params: Iterable[str], device: str) -> None:
    """`params` are the names that the experiment fixes or searches. Only `device: cuda` imports a library."""
    entry = FAMILIES[family]
    known = dict.fromkeys([*entry.defaults, *entry.space, *entry.accepts])
    for name in params:
        if name not in known:
            raise InputError(f"The model {family} has no parameter {name!r}. {suggestion(name, known)}")
    if entry.extra:
        require_extra(entry.extra, f"The model {family}")
    if device == "cuda" and "torch" in entry.libraries:
        _require_torch_gpu()
    if device == "cuda" and "xgboost" in entry.libraries:
        _require_xgboost_gpu()


def require_extra(extra: str, needed_for: str) -> None:
    """`needed_for` starts the message, as in "The tuner gp"."""
    if find_spec(EXTRAS[extra]) is None:
        raise InputError(
            f'{needed_for} needs the optional extra "{extra}". '
            f'Install it from the project\'s folder with: pip install ".[{extra}]"'
        )


def _require_torch_gpu() -> None:
    import torch

    if not torch.cuda.is_available():
        raise InputError(
            f"The experiment says `device: cuda`, but PyTorch {torch.__version__} finds no GPU. "
            "Set `device: auto`, or install an NVIDIA driver and a CUDA build of PyTorch."
        )


def _require_xgboost_gpu() -> None:
    """Without a GPU, XGBoost itself only warns, and trains on the CPU."""
    import xgboost

    if not xgboost.build_info().get("USE_CUDA"):
        raise InputError(
            "The experiment says `device: cuda`, but this build of XGBoost has no GPU support. Set `device: auto`, "
            "or on a machine with an NVIDIA GPU run: pip uninstall xgboost-cpu && pip install xgboost"
        )
    booster = xgboost.train({"device": "cuda", "verbosity": 0}, xgboost.DMatrix([[0.0]], [0.0]), 1)
    if not json.loads(booster.save_config())["learner"]["generic_param"]["device"].startswith("cuda"):
        raise InputError(
            "The experiment says `device: cuda`, but XGBoost finds no GPU. "
            "Set `device: auto`, or check the NVIDIA driver with nvidia-smi."
        )


@cache
def library_versions(*names: str) -> dict[str, str]:
    """XGBoost is installed under one of two names; a library that is absent is left out."""
    return {
        name: found.version
        for name in names
        for form in (name, f"{name}-cpu")
        for found in islice(metadata.distributions(name=form), 1)
    }
