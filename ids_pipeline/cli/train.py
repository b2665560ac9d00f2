"""`train`: write an experiment for some files, and run it."""

import re
from pathlib import Path
from typing import Any

from ids_pipeline.atomic import remove, write_text
from ids_pipeline.cli.console import err
from ids_pipeline.cli.run import run
from ids_pipeline.config.files import experiment_files, find, load, read, validated, write_sealed
from ids_pipeline.errors import InputError
from ids_pipeline.home import Home, checked_name
from ids_pipeline.resources.gate import GateRunner

_EXTENSIONS = re.compile(r"(\.(gz|zst|zip|bz2|xz))?(\.\w+?)?(\.(gz|zst|zip|bz2|xz))?$", re.IGNORECASE)


def train(
    home: Home, name: str | None, data: dict[str, Any], options: dict[str, Any], like: str | None, as_json: bool
) -> None:
    name = checked_name(name or _stem(data["files"][0]))
    data |= {role: [_from_home(home, path) for path in data[role] or ()] for role in ("files", "test")}
    method = read(find(home, like)) if like else {}
    if like and not (data["label"] or data["target"]):
        data["target"] = load(home, like).data.target
    elif isinstance(method.get("grid"), dict):
        method["grid"].pop("target", None)
    settings = method | {"data": {key: value for key, value in data.items() if value}}
    settings |= {key: value for key, value in options.items() if value is not None}
    validated(settings, "train")
    before = experiment_files(home).get(name)
    earlier = before and before.read_text(encoding="utf-8", errors="replace")
    path = write_sealed(home, name, settings)
    gate = GateRunner()
    if changed := earlier != path.read_text(encoding="utf-8", errors="replace"):
        gate.warm()
        err.print(f"Wrote {path}")
    try:
        run(home, [name], None, as_json, gate)
    except InputError:
        # A mistyped command must not cost the user a working experiment, nor leave a broken one.
        if changed:
            write_text(path, earlier) if earlier else remove(path)
        raise


def _stem(path: str) -> str:
    stem = _EXTENSIONS.sub("", Path(path).resolve().name, count=1)
    return re.sub(r"[^A-Za-z0-9_-]+", "_", stem).strip("_-")[:80] or "flows"


def _from_home(home: Home, given: str) -> str:
    """Relative where the file is inside the home, so that the home can move."""
    path = Path(given).expanduser().absolute()
    path = path.parent.resolve() / path.name
    return str(path.relative_to(home.root) if path.is_relative_to(home.root) else path)
