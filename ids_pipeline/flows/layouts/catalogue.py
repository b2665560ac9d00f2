"""Loading layouts, and telling which one a file has."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from ids_pipeline.errors import InputError, suggestion
from ids_pipeline.flows.layouts.layout import Layout, fold

GENERIC = "generic"
ENOUGH_COLUMNS = 8
NOT_INHERITED = ("marks", "partitions", "files", "source", "downloads")


class Layouts:
    def __init__(self, layouts: Sequence[Layout], digest: str) -> None:
        self.by_name = {layout.name: layout for layout in layouts}
        self.digest = digest
        self._aliases = {
            fold(alias): fold(name) for layout in layouts for name, known in layout.aliases.items() for alias in known
        }

    def __getitem__(self, name: str) -> Layout:
        if name not in self.by_name:
            raise InputError(f"There is no layout {name!r}. {suggestion(name, self.by_name)}")
        return self.by_name[name]

    def key(self, name: str) -> str:
        """What all spellings of a column's name have in common."""
        folded = fold(name)
        return self._aliases.get(folded, folded)

    def keys(self, names: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(map(self.key, names)))

    def recognise(self, names: Sequence[str]) -> Layout:
        """The layout that explains most of these columns, if it explains enough of them."""
        keys = set(self.keys(names))

        def rank(layout: Layout) -> tuple[int, ...]:
            known = set(self.keys(layout.columns))
            shared = len(keys & known)
            if shared < 0.8 * len(known) and shared < max(ENOUGH_COLUMNS, 0.7 * len(keys)):
                return (0,)
            return shared, len(set(layout.marks) & set(names)), -len(known), not layout.extends

        best = max(self.by_name.values(), key=rank)
        return best if rank(best)[0] else self[GENERIC]

    def recognise_rows(self, rows: list[list[str]], width: int) -> Layout | None:
        """The most particular layout that fits rows without a header."""
        fitting = [layout for layout in self.by_name.values() if layout.fits(rows, width)]
        return max(fitting, key=lambda layout: _patterns(layout, width), default=None)


def _patterns(layout: Layout, width: int) -> tuple[int, int]:
    """How many value patterns apply to rows of this width, then how few do not."""
    named = set(layout.headerless.values if layout.headerless else ())
    return len(named & set(layout.columns[:width])), -len(named)


def load_layouts(folder: Path | None) -> Layouts:
    """The packaged layouts and those in a folder, which replace packaged ones of the same name."""
    folders = [Path(__file__).parent, *([folder] if folder else [])]
    paths = {path.stem: path for place in folders for path in sorted(place.glob("[!.]*.y*ml"))}
    written = {name: _read(path) for name, path in paths.items()}
    layouts = [_inherit(name, written, ()) for name in written]
    content = b"\0".join(name.encode() + b"\0" + path.read_bytes() for name, path in paths.items())
    return Layouts(layouts, hashlib.sha256(content).hexdigest())


def _read(path: Path) -> Layout:
    try:
        given = yaml.load(path.read_bytes(), yaml.CSafeLoader)
        if not isinstance(given, dict):
            raise InputError(f"{path} must hold keys and values, such as `columns: [duration, bytes, label]`.")
        return Layout.model_validate({**given, "name": path.stem})
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, each['loc'])) or 'top level'}: {each['msg']}" for each in error.errors())
        raise InputError(f"{path}: {'; '.join(problems)}") from error
    except (yaml.YAMLError, OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read as YAML: {error}") from error


def _inherit(name: str, written: dict[str, Layout], heirs: tuple[str, ...]) -> Layout:
    layout = written[name]
    if name == GENERIC:
        return layout
    parent = layout.extends or GENERIC
    if parent not in written or parent in (name, *heirs):
        choices = [other for other in written if other not in (name, *heirs)]
        raise InputError(f"Layout {name} cannot extend {parent!r}. {suggestion(parent, choices)}")
    base = _inherit(parent, written, (name, *heirs))
    inherited = {key: _merge(getattr(base, key), getattr(layout, key)) for key in layout.model_fields_set}
    return base.model_copy(update=inherited | {key: getattr(layout, key) for key in NOT_INHERITED})


def _merge(base: Any, own: Any) -> Any:
    if isinstance(base, dict):
        return base | {key: _merge(base.get(key), value) for key, value in own.items()}
    return (*base, *own) if isinstance(base, tuple) and isinstance(own, tuple) else own
