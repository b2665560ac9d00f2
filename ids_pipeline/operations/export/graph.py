"""Writing an ONNX graph as a sequence of calls."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import DTypeLike
from onnx import ModelProto, NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

OPSETS = {"": 21, "ai.onnx.ml": 5}
IR_VERSION = 10

Value = str | np.ndarray
"""The name of a tensor in the graph, or a constant."""


@dataclass
class Graph:
    """Every tensor that depends on the input has one row per flow."""

    nodes: list[NodeProto] = field(default_factory=list)
    constants: list[TensorProto] = field(default_factory=list)
    inputs: list[ValueInfoProto] = field(default_factory=list)
    outputs: list[ValueInfoProto] = field(default_factory=list)

    def __call__(self, operator: str, *operands: Value, **attributes: Any) -> str:
        """Add a node, and return the name of its result."""
        names, result = [self.named(operand) for operand in operands], f"t{len(self.nodes)}"
        tensors = {k: numpy_helper.from_array(v) for k, v in attributes.items() if isinstance(v, np.ndarray)}
        self.nodes.append(helper.make_node(operator, names, [result], **attributes | tensors))
        return result

    def input(self, name: str, dtype: DTypeLike, columns: int) -> str:
        self.inputs.append(helper.make_tensor_value_info(name, _element(dtype), ["flows", columns]))
        return name

    def output(self, name: str, tensor: str, dtype: DTypeLike, *shape: int) -> None:
        self.nodes.append(helper.make_node("Identity", [tensor], [name]))
        self.outputs.append(helper.make_tensor_value_info(name, _element(dtype), ["flows", *shape]))

    def cast(self, tensor: str, dtype: DTypeLike) -> str:
        return self("Cast", tensor, to=_element(dtype))

    def columns(self, tensor: str, which: Any) -> str:
        return self("Gather", tensor, np.array(which, np.int64), axis=1)

    def reduce(self, operator: str, tensor: str) -> str:
        """Along the second axis."""
        return self(f"Reduce{operator}", tensor, np.array([1]), keepdims=0)

    def model(self) -> ModelProto:
        graph = helper.make_graph(self.nodes, "detector", self.inputs, self.outputs, self.constants)
        opsets = [helper.make_opsetid(domain, version) for domain, version in OPSETS.items()]
        return helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION, producer_name="ids-pipeline")

    def named(self, operand: Value) -> str:
        if isinstance(operand, str):
            return operand
        self.constants.append(numpy_helper.from_array(operand, f"c{len(self.constants)}"))
        return self.constants[-1].name


def single(values: Any) -> np.ndarray:
    return np.array(values, np.float32)


def double(values: Any) -> np.ndarray:
    return np.array(values, np.float64)


def _element(dtype: DTypeLike) -> int:
    return helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
