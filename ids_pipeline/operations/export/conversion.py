"""`Detector.predict` as an ONNX model."""

import numpy as np
from onnx import ModelProto

from ids_pipeline.errors import InputError
from ids_pipeline.models.decision import Decision
from ids_pipeline.models.detector import Detector
from ids_pipeline.models.families import require_exportable
from ids_pipeline.models.model import Model
from ids_pipeline.models.novelty import CERTAIN, CONTRAST, FLOOR, UNKNOWN, Embedding, Novelty
from ids_pipeline.operations.export import estimators
from ids_pipeline.operations.export.graph import Graph, double, single
from ids_pipeline.operations.export.inputs import Inputs, indicators, signed_log


def to_onnx(detector: Detector) -> ModelProto:
    graph, classes, decision = Graph(), detector.header.classes, detector.header.decision
    inputs = Inputs(graph, detector.columns)
    probabilities = _probabilities(graph, inputs, detector.model)
    attack = _attack_probability(graph, probabilities, decision)
    decided = _decided(graph, probabilities, attack, decision)
    if detector.novelty:
        passed = graph("Gather", np.array(decision.benign), decided)
        unknown = graph("And", passed, _novel(graph, inputs, attack, detector.novelty))
        decided = graph("Where", unknown, np.array(len(classes)), decided)
    graph.output("prediction", graph("Gather", np.array([*classes, UNKNOWN], object), decided), object)
    graph.output("attack_probability", attack, np.float32)
    graph.output("alert", graph("Gather", ~np.array([*decision.benign, False]), decided), bool)
    graph.output("probabilities", probabilities, np.float32, len(classes))
    return graph.model()


def _probabilities(graph: Graph, inputs: Inputs, model: Model) -> str:
    header = model.header
    require_exportable(header.recipe.family)
    if len(header.learned) < 2:
        raise InputError("The detector learned a single class, so there is nothing to export. Train it on more data.")
    X = inputs.prepared(header.coding, header.preparation)
    learned = estimators.probabilities(graph, X, header.recipe.family, model.estimator)
    return graph.cast(graph("MatMul", learned, np.eye(header.classes)[list(header.learned)]), np.float32)


def _attack_probability(graph: Graph, probabilities: str, decision: Decision) -> str:
    attacks = graph.columns(probabilities, np.flatnonzero(~np.array(decision.benign)))
    return graph("Clip", graph.reduce("Sum", attacks), single(0), single(1))


def _decided(graph: Graph, probabilities: str, attack: str, decision: Decision) -> str:
    scores = graph("Mul", probabilities, single(decision.factors))
    if decision.threshold is not None:
        above = graph("Unsqueeze", graph("Greater", attack, single(decision.threshold)), np.array([1]))
        scores = graph("Where", graph("Xor", above, np.array(decision.benign)), scores, single(-1))
    return graph("ArgMax", scores, axis=1, keepdims=0)


def _novel(graph: Graph, inputs: Inputs, attack: str, novelty: Novelty) -> str:
    points = _embedded(graph, inputs, novelty.header.embedding)
    from_benign = graph("Log", graph("Add", _distance(graph, points, novelty.benign), single(FLOOR)))
    from_attacks = graph("Log", graph("Add", _distance(graph, points, novelty.attacks), single(1)))
    remoteness = graph("Sub", from_benign, graph("Mul", from_attacks, single(CONTRAST)))
    inside = graph("Clip", attack, single(CERTAIN), single(1 - CERTAIN))
    logit = graph("Log", graph("Div", inside, graph("Sub", single(1), inside)))
    score = graph("Add", remoteness, graph("Mul", logit, single(novelty.header.lean)))
    return graph("Greater", score, single(novelty.header.threshold))


def _distance(graph: Graph, points: str, prototypes: np.ndarray) -> str:
    table = graph.named(prototypes)
    closeness = graph("Gemm", points, table, -np.square(prototypes).sum(axis=1) / 2, transB=1)
    nearest = graph("Gather", table, graph("ArgMax", closeness, axis=1, keepdims=0))
    return graph.reduce("SumSquare", graph("Sub", points, nearest))


def _embedded(graph: Graph, inputs: Inputs, embedding: Embedding) -> str:
    coding, X = embedding.coding, inputs.coded(embedding.coding, {})
    numbers = [place for place, name in enumerate(coding.names) if name not in coding.levels]
    widths = {place: len(coding.levels[name]) + 1 for place, name in enumerate(coding.names) if name in coding.levels}
    columns = [place for place, width in widths.items() for _ in range(width)]
    codes = [code for width in widths.values() for code in range(width)]
    centred = graph("Sub", signed_log(graph, graph.columns(X, numbers)), double(embedding.centre)[numbers])
    present = graph("Where", graph("IsNaN", centred), double(0), centred)
    joined = graph("Concat", present, indicators(graph, X, columns, codes), axis=1)
    return graph.cast(graph("Mul", joined, double(embedding.scale)[numbers + columns]), np.float32)
