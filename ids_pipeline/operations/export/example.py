"""Score flows with the bundle in this folder. It needs only onnxruntime and numpy.

    python example.py flows.csv

The CSV file needs a header with the columns in schema.json, spelled as they are there.
"""

import csv
import json
import os
import sys
from pathlib import Path
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime

OUTPUTS = ["prediction", "attack_probability", "alert"]


class Gateway:
    def __init__(self, folder: Path) -> None:
        self.schema = json.loads((folder / "schema.json").read_bytes())
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(folder / "model.onnx", options, ["CPUExecutionProvider"])

    def score(self, flow: dict[str, Any]) -> dict[str, Any]:
        """Values are text, numbers or None. Raises ValueError for text where a number belongs."""
        forms = {"numbers": (self.number, np.float32), "categories": (self.level, object)}
        feed = {}
        for name, columns in self.schema["inputs"].items():
            read, dtype = forms[name]
            with np.errstate(over="ignore"):
                feed[name] = np.array([[read(flow[column]) for column in columns]], dtype)
        return {name: value.item() for name, value in zip(OUTPUTS, self.session.run(OUTPUTS, feed), strict=True)}

    def number(self, value: Any) -> float:
        word = str(value).strip().lower()
        if word in self.schema["missing"]:
            return np.nan
        if word in self.schema["words"]:
            return float(self.schema["words"][word])
        return int(word, 16) if word.startswith("0x") else float(word)

    def level(self, value: Any) -> str:
        """A level that is a number has one spelling: 6.0 is `6`."""
        text = "" if value is None else str(value).strip()
        try:
            return np.format_float_positional(np.float32(text), trim="-")
        except ValueError:
            return text


def main(path: str) -> None:
    gateway = Gateway(Path(__file__).parent)
    with Path(path).open(newline="", encoding="utf-8-sig") as file:
        flows = csv.DictReader(file)
        flows.fieldnames = [name.strip() for name in flows.fieldnames or ()]
        if lacking := [
            c for columns in gateway.schema["inputs"].values() for c in columns if c not in flows.fieldnames
        ]:
            sys.exit(f"{path} lacks these columns: {', '.join(lacking)}")
        for flow in flows:
            try:
                if None in flow or None in flow.values():
                    raise ValueError("it has more or fewer fields than the header")
                print(json.dumps(gateway.score(flow)))
            except ValueError as error:
                print(json.dumps({"error": f"line {flows.line_num}: {error}"}))


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) == 2 else sys.exit(__doc__))
