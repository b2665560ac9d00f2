"""Reading experiment files, and writing the ones that `train` makes."""

import hashlib
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import ValidationError

from ids_pipeline.atomic import write_text
from ids_pipeline.config.experiment import Experiment
from ids_pipeline.errors import InputError, suggestion
from ids_pipeline.home import DEFAULTS, Home, checked_name
from ids_pipeline.settings import Settings

S = TypeVar("S", bound=Settings)

MOST_BYTES = 1_000_000
_SEAL = "# Written by `ids-pipeline train`, which leaves it alone once you edit it. Seal: "


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, which YAML would silently take the last of."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"the key {key.value!r} is repeated", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def experiment_files(home: Home) -> dict[str, Path]:
    paths = sorted([*home.experiments.glob("*.yml"), *home.experiments.glob("*.yaml")], key=lambda path: path.suffix)
    return {path.stem: path for path in reversed(paths) if not path.name.startswith(".")}


def find(home: Home, name: str) -> Path:
    """The home's file of this name, else the shipped one."""
    files = experiment_files(Home(DEFAULTS)) | experiment_files(home)
    if checked_name(name) not in files:
        raise InputError(f"There is no experiment {name!r} in {home.experiments}. {suggestion(name, sorted(files))}")
    return files[name]


def load(home: Home, name: str) -> Experiment:
    path = find(home, name)
    return validated(read(path), str(path))


def read(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path} is over {MOST_BYTES:,} bytes, too large for an experiment file.")
    try:
        with path.open("rb") as file:
            settings = yaml.load(file, _Loader)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(settings, dict):
        raise InputError(f"{path} must hold keys and values, such as `data: flows.csv`.")
    return settings


def validated(settings: dict[str, Any], source: str) -> Experiment:
    return validated_as(Experiment, settings, source)


def validated_as(model: type[S], settings: dict[str, Any], source: str) -> S:
    try:
        return model.model_validate(settings)
    except ValidationError as error:
        problems = [
            f"{source}: {'.'.join(map(str, each['loc'])) or 'top level'}: {each['msg'].removeprefix('Value error, ')}"
            for each in error.errors()
        ]
        raise InputError("\n".join(problems)) from None


def write_sealed(home: Home, name: str, settings: dict[str, Any]) -> Path:
    """Write an experiment, unless that would replace a file that a person wrote or edited."""
    path = experiment_files(home).get(name, home.experiments / f"{checked_name(name)}.yaml")
    body = yaml.safe_dump(settings, sort_keys=False, allow_unicode=True)
    if not path.exists() or _is_untouched(path):
        write_text(path, _sealed(body))
    elif read(path) != settings:
        raise InputError(
            f"{path} was written or edited by hand, so `train` leaves it alone. "
            f"Run it with `ids-pipeline run {name}`, or train under another --name."
        )
    return path


def _is_untouched(path: Path) -> bool:
    text = path.read_text(encoding="utf-8", errors="replace")
    return text == _sealed(text.partition("\n")[2])


def _sealed(body: str) -> str:
    return f"{_SEAL}{hashlib.sha256(body.encode()).hexdigest()[:12]}\n{body}"
