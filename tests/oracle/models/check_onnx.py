"""Prints, as JSON, each file's number of nodes and what onnx.checker finds: python -m models.check_onnx FILE..."""

import json
import sys
from typing import Any

import onnx


def count_nodes(graph: Any) -> int:
    """The bodies of loops and branches count. Constants do not, as a weight can be stored either way."""
    bodies = [attribute.g for node in graph.node for attribute in node.attribute if attribute.HasField("g")]
    return sum(node.op_type != "Constant" for node in graph.node) + sum(map(count_nodes, bodies))


def findings(path: str) -> dict[str, Any]:
    found: dict[str, Any] = {"nodes": count_nodes(onnx.load(path).graph)}
    try:
        onnx.checker.check_model(path, full_check=True)
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError) as error:
        found["invalid"] = " ".join(str(error).split())[:300]
    return found


if __name__ == "__main__":
    print(json.dumps([findings(path) for path in sys.argv[1:]]))
