"""The graph's inputs, and the coding and preparation of `flows.matrix` and `models.preparation` as nodes."""

from collections.abc import Mapping, Sequence

import numpy as np

from ids_pipeline.flows.matrix import Coding
from ids_pipeline.flows.schema import Column
from ids_pipeline.models.preparation import Preparation
from ids_pipeline.models.scaling import LIMIT, Scaling
from ids_pipeline.operations.export.graph import Graph, double, single


def input_columns(columns: Sequence[Column]) -> dict[str, list[str]]:
    """The column names of each input. A detector without categories has no such input, and likewise for numbers."""
    kinds = {"numbers": "number", "categories": "category"}
    named = {name: [column.name for column in columns if column.kind == kind] for name, kind in kinds.items()}
    return {name: names for name, names in named.items() if names}


class Inputs:
    def __init__(self, graph: Graph, columns: Sequence[Column]) -> None:
        self.graph, self.names = graph, input_columns(columns)
        self.numbers = []
        if "numbers" in self.names:
            given = graph.input("numbers", np.float32, len(self.names["numbers"]))
            self.numbers.append(graph("Where", graph("IsInf", given), single(np.nan), given))
        if "categories" in self.names:
            graph.input("categories", object, len(self.names["categories"]))

    def coded(self, coding: Coding, ranks: Mapping[int, Sequence[int]]) -> str:
        """The columns of `coding` as one float matrix. A category has its rank where it has any, else its code."""
        codes = [
            self._codes(name, levels, ranks.get(coding.names.index(name), range(len(levels) + 1)))
            for name, levels in coding.levels.items()
        ]
        order = [*self.names.get("numbers", ()), *coding.levels]
        joined = self.graph("Concat", *self.numbers, *codes, axis=1)
        return self.graph.columns(joined, [order.index(name) for name in coding.names])

    def prepared(self, coding: Coding, preparation: Preparation) -> str:
        graph, X = self.graph, self.coded(coding, preparation.ranks)
        if preparation.fill:
            X = graph("Where", graph("IsNaN", X), single(preparation.fill), X)
        return _scaled(graph, X, preparation.scaling) if preparation.scaling else X

    def _codes(self, name: str, levels: Sequence[str], codes: Sequence[int]) -> str:
        """The empty level stands for a missing one, which also keeps the list of keys from being empty."""
        return self.graph(
            "LabelEncoder",
            self.graph.columns("categories", [self.names["categories"].index(name)]),
            domain="ai.onnx.ml",
            keys_strings=[*levels, ""],
            values_floats=[float(code) for code in codes],
            default_float=float(codes[-1]),
        )


def signed_log(graph: Graph, X: str) -> str:
    """In float64, since ONNX has no log1p."""
    wide = graph.cast(X, np.float64)
    return graph("Mul", graph("Sign", wide), graph("Log", graph("Add", graph("Abs", wide), double(1))))


def indicators(graph: Graph, X: str, columns: Sequence[int], codes: Sequence[int]) -> str:
    return graph.cast(graph("Equal", graph.columns(X, columns), single(codes)), np.float64)


def _scaled(graph: Graph, X: str, scaling: Scaling) -> str:
    centred = graph("Sub", signed_log(graph, graph.columns(X, scaling.numbers)), double(scaling.centre))
    numbers = graph("Clip", graph("Div", centred, double(scaling.spread)), double(-LIMIT), double(LIMIT))
    wide = graph("Concat", numbers, indicators(graph, X, scaling.indicated, scaling.ranks), axis=1)
    if projection := scaling.projection:
        wide = graph("MatMul", graph("Sub", wide, double(projection.mean)), double(projection.axes))
    return graph.cast(wide, np.float32)
