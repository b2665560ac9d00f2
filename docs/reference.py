"""Rewrite the manual's generated tables from the settings models and the warehouse schema: python docs/reference.py"""

import json
import re
import tempfile
import typing
from collections.abc import Iterator
from pathlib import Path

import duckdb
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from ids_pipeline.config.experiment import Experiment
from ids_pipeline.home import Home
from ids_pipeline.resources.warehouse import Warehouse
from ids_pipeline.settings import Settings

MARK = "<!-- Below: written by docs/reference.py -->\n"
TABLES = """
SELECT table_name, any_value(table_comment), string_agg(column_name, ', ' ORDER BY ordinal_position)
FROM information_schema.tables JOIN information_schema.columns USING (table_schema, table_name)
WHERE table_schema = 'main' GROUP BY table_name ORDER BY table_name
"""


def sections(title: str, model: type[Settings], seen: set[type]) -> Iterator[str]:
    seen.add(model)
    shorthand = f"A bare value stands for `{model.shorthand}`.\n\n" if model.shorthand else ""
    rows = "".join(f"| `{key}` | {default(field)} | {text(field)} |\n" for key, field in model.model_fields.items())
    yield f"\n### {title}\n\n{shorthand}| Key | Default | Meaning |\n|---|---|---|\n{rows}"
    for key, field in model.model_fields.items():
        for inner in nested(field.annotation):
            if inner not in seen:
                yield from sections(f"`{key}`" if model is Experiment else f"{title}: `{key}`", inner, seen)


def nested(annotation: object) -> list[type[Settings]]:
    if isinstance(annotation, type) and issubclass(annotation, Settings):
        return [annotation]
    return [model for argument in typing.get_args(annotation) for model in nested(argument)]


def default(field: FieldInfo) -> str:
    if field.is_required():
        return "Required"
    value = field.get_default(call_default_factory=True)
    shown = "" if isinstance(value, Settings) or value in (None, "", (), {}) else json.dumps(to_jsonable_python(value))
    return shown and ("See meaning" if len(shown) > 40 else f"`{shown.replace(chr(34), '')}`")


def text(field: FieldInfo) -> str:
    assert field.description, "every setting has a docstring"
    return re.sub(r"\s+", " ", field.description)


def tables() -> str:
    with tempfile.TemporaryDirectory() as folder:
        (warehouse := Warehouse(Home(Path(folder)))).publish()
        with duckdb.connect(warehouse.database, read_only=True) as database:
            rows = database.execute(TABLES).fetchall()
    body = "".join(f"| `{name}` | {comment} | {columns} |\n" for name, comment, columns in rows)
    return f"\n| Name | Holds | Columns |\n|---|---|---|\n{body}"


def pages() -> dict[Path, str]:
    parts = {"experiments.md": "".join(sections("Top level", Experiment, set())), "warehouse.md": tables()}
    paths = {Path(__file__).with_name(name): part for name, part in parts.items()}
    return {path: path.read_text().partition(MARK)[0] + MARK + part for path, part in paths.items()}


if __name__ == "__main__":
    for path, page in pages().items():
        path.write_text(page)
