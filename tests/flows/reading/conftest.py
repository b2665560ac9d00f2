import random
from itertools import count
from types import SimpleNamespace

import pytest

from ids_pipeline.flows.cleaning import clean, rejections, scan
from ids_pipeline.flows.layouts import load_layouts
from ids_pipeline.flows.parsing import parse_file
from ids_pipeline.flows.settings import DataSettings


@pytest.fixture(scope="session")
def layouts():
    return load_layouts(None)


@pytest.fixture
def table():
    """A header and 60 rows of made-up flows, as lists of text."""
    draw = random.Random(0)
    rows = [
        [
            f"{draw.uniform(0, 9):.2f}",
            str(draw.randrange(5000)),
            draw.choice(["tcp", "udp", "-"]),
            ["normal", "Web Attack", "dos"][place % 3],
        ]
        for place in range(60)
    ]
    return [["duration", "bytes", "proto", "label"], *rows]


@pytest.fixture
def write(tmp_path):
    """Write bytes, text or a list of rows, and return the path."""

    def write(content, name="flows.csv"):
        if isinstance(content, list):
            content = "".join(",".join(map(str, row)) + "\n" for row in content)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(tmp_path, layouts):
    """Parse and clean files, and return all that comes of it."""
    numbers = count()

    def parse(path, settings, layouts):
        folder = tmp_path / f"parsed [{next(numbers)}]"
        folder.mkdir()
        parse_file(path, folder, layouts, layout=settings.layout, label=settings.label)
        return folder

    def read(*paths, test=(), times=False, layouts=layouts, **options):
        settings = DataSettings(files="unused", **options)
        train, tests = ([parse(path, settings, layouts) for path in side] for side in (paths, test))
        cleaned = clean(train, tests, settings, layouts)
        rows, rejected = scan(cleaned, train, layouts, times=times).collect(), rejections(cleaned, train, layouts)
        assert (rows.height, rows.height + rejected.height) == (cleaned.rows_kept, cleaned.rows_read)
        features = [column.name for column in cleaned.columns.features]
        return SimpleNamespace(
            cleaned=cleaned,
            schema=cleaned.columns,
            features=features,
            rows=rows,
            values=rows.select(*features, "__label").rows(),
            rejected=rejected,
            test=scan(cleaned, tests, layouts).collect() if tests else None,
        )

    return read


@pytest.fixture
def with_column():
    """A table with one more column, before the label."""

    def with_column(table, name, value):
        cells = [name, *(value(place, row) for place, row in enumerate(table[1:]))]
        return [[*row[:-1], cell, row[-1]] for row, cell in zip(table, cells, strict=True)]

    return with_column
