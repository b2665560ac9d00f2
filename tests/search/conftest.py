import numpy as np
import pytest

from ids_pipeline.flows.folds import Folds, FoldsHeader
from ids_pipeline.flows.matrix import Coding, Rows
from ids_pipeline.flows.schema import Column
from ids_pipeline.search.context import Context


def planted_folds(rows=900, noise=9, seed=0):
    """Four classes that `a`, `b` and the category `c` decide together, a few wrong labels, and columns of noise."""
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.normal(size=(rows, noise + 2)), rng.integers(4, size=rows)]).astype(np.float32)
    y = np.where(X[:, -1] == 2, 3, np.where(X[:, -3] > 0.3, 2, X[:, -2] > 0))
    y = np.where(rng.random(rows) < 0.03, rng.integers(4, size=rows), y).astype(np.int32)
    X[rng.random(rows) < 0.1, 0] = np.nan
    names = [*(f"noise{number}" for number in range(noise)), "a", "b", "c"]
    columns = tuple(Column(name=name, key=name, kind="category" if name == "c" else "number") for name in names)
    header = FoldsHeader(
        coding=Coding(columns=columns, levels={"c": tuple("wxyz")}),
        classes=tuple("pqrs"),
        benign=(True, False, False, False),
        names=tuple("pqrs"),
        count=3,
    )
    real, fold = Rows(X, y, np.ones(rows, np.float32)), (np.arange(rows) % 3).astype(np.int8)
    return Folds(header, real, fold, y, real[:0], fold[:0])


@pytest.fixture
def make_context(tmp_path_factory):
    def make(rows=900, scratch=None, **options):
        return Context(planted_folds(rows), scratch or tmp_path_factory.mktemp("scratch"), **options)

    return make
