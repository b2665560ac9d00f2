"""The gateway bundle: a detector as one ONNX graph, with what a gateway needs to run it."""
