"""Running an exported detector as a gateway does: on one thread, with onnxruntime alone."""

import os
import time

import numpy as np
import polars as pl

from ids_pipeline.models.detector import Detector
from ids_pipeline.operations.export.inputs import input_columns

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

TIMED_FLOWS = 500


class Runtime:
    def __init__(self, model: bytes, detector: Detector) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        self._columns = input_columns(detector.columns)

    def predict(self, flows: pl.DataFrame) -> pl.DataFrame:
        """In the columns of `Detector.predict`. One flow at a time, as on a gateway."""
        names = [output.name for output in self._session.get_outputs()]
        results = zip(*(self._session.run(None, feed) for feed in self._feeds(flows)), strict=True)
        arrays = dict(zip(names, map(np.concatenate, results), strict=True))
        return pl.DataFrame(arrays | {"prediction": arrays["prediction"].tolist()})

    def latency(self, flows: pl.DataFrame) -> float:
        """The median seconds that one flow takes."""
        seconds = []
        for feed in self._feeds(flows.sample(TIMED_FLOWS, with_replacement=True, seed=0)):
            start = time.perf_counter()
            self._session.run(None, feed)
            seconds.append(time.perf_counter() - start)
        return float(np.median(seconds))

    def _feeds(self, flows: pl.DataFrame) -> list[dict[str, np.ndarray]]:
        filled = flows.with_columns(pl.selectors.string().fill_null(""))
        whole = {name: filled.select(names).to_numpy(order="c") for name, names in self._columns.items()}
        return [{name: array[row : row + 1] for name, array in whole.items()} for row in range(flows.height)]
