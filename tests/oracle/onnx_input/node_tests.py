"""ONNX's backend node tests: python -m onnx_input.node_tests write|judge FOLDER.

Each case is written twice. In `given.onnx` it is as ONNX has it. In `fixed.onnx` all inputs but one are initializers,
as a real model's shapes and weights are, and the one that is left is in `sample.bin`.
"""

import json
import pickle
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx.backend.test.loader import load_model_tests
from onnx.reference import ReferenceEvaluator

RELATIVE_TOLERANCE = 1e-3
ABSOLUTE_TOLERANCE = 1e-5


def plain(value: Any) -> Any:
    if isinstance(value, onnx.TensorProto):
        return onnx.numpy_helper.to_array(value)
    return np.asarray(value) if isinstance(value, np.generic) else value


def is_sample(value: Any) -> bool:
    is_real = isinstance(value, np.ndarray) and value.dtype == np.float32
    return is_real and value.ndim > 0 and value.size > 0 and bool(np.isfinite(value).all())


def write(folder: Path) -> None:
    for case in load_model_tests(kind="node"):
        model, (inputs, outputs) = case.model, case.data_sets[0]
        feeds = {port.name: plain(value) for port, value in zip(model.graph.input, inputs, strict=False)}
        place = folder / case.name
        place.mkdir(parents=True)
        onnx.save(model, place / "given.onnx")
        (place / "data.pickle").write_bytes(pickle.dumps((feeds, [plain(output) for output in outputs])))
        sampled = next((name for name, value in feeds.items() if is_sample(value)), None)
        if sampled:
            feeds[sampled].tofile(place / "sample.bin")
        for port in list(model.graph.input):
            if port.name != sampled and port.type.HasField("tensor_type") and port.name in feeds:
                model.graph.initializer.append(onnx.numpy_helper.from_array(np.asarray(feeds[port.name]), port.name))
                model.graph.input.remove(port)
        model.ir_version = max(model.ir_version, 4)
        onnx.save(model, place / "fixed.onnx")


def agrees(wanted: Any, found: Any) -> bool:
    if isinstance(wanted, list):
        return len(wanted) == len(found) and all(agrees(plain(a), b) for a, b in zip(wanted, found, strict=True))
    if wanted is None or found is None:
        return wanted is None and found is None
    if np.shape(wanted) != np.shape(found):
        return False
    if wanted.dtype.kind in "OUSiub":
        return bool(np.array_equal(wanted, found))
    # What the model computes in half floats, the evaluator computes in float32.
    slack = 2e-3 * float(np.nanmax(np.abs(wanted), initial=0)) if wanted.dtype == np.float16 else ABSOLUTE_TOLERANCE
    return bool(np.allclose(np.float64(found), np.float64(wanted), RELATIVE_TOLERANCE, slack, equal_nan=True))


def in_runtime(path: Path, feeds: dict[str, Any]) -> Any:
    session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
    return session.run(None, {port.name: feeds[port.name] for port in session.get_inputs()})


def in_reference(path: Path, feeds: dict[str, Any]) -> Any:
    model = onnx.load(path)
    return ReferenceEvaluator(model).run(None, {port.name: feeds[port.name] for port in model.graph.input})


def is_right(run: Any, path: Path, feeds: dict[str, Any], wanted: Any) -> bool:
    try:
        return agrees(wanted, list(run(path, feeds)))
    except Exception:
        return False


def round_trip_verdict(original: Path, feeds: dict[str, Any], wanted: Any) -> str:
    """Our file is judged by the first of the two runners that gets the original right."""
    for run in (in_runtime, in_reference):
        if is_right(run, original, feeds, wanted):
            return "right" if is_right(run, original.with_suffix(".out.onnx"), feeds, wanted) else "WRONG"
    return "no runner gets the original right"


def judge(folder: Path) -> None:
    onnxruntime.set_default_logger_severity(4)
    counts: Counter[tuple[str, str]] = Counter()
    for place in sorted(folder.iterdir()):
        feeds, wanted = pickle.loads((place / "data.pickle").read_bytes())
        for way, result in json.loads((place / "results.json").read_text()).items():
            if "verdict" in result:
                verdict = result["verdict"]
            elif way == "evaluator":
                found = [np.float64(output["data"]).reshape(output["shape"]) for output in result["outputs"]]
                verdict = "right" if agrees(wanted, found) else "WRONG"
            else:
                verdict = round_trip_verdict(place / f"{way}.onnx", feeds, wanted)
            counts[way, verdict] += 1
            if verdict.isupper():
                print(f"{place.name}, {way}: {verdict} {result.get('why', '')}")
    for (way, verdict), count in sorted(counts.items()):
        print(f"{way}: {count} {verdict}")
    sys.exit(any(verdict.isupper() for _, verdict in counts))


if __name__ == "__main__":
    {"write": write, "judge": judge}[sys.argv[1]](Path(sys.argv[2]))
