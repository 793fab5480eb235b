"""Optimizes ONNX files with paddlejs-opt and with onnxslim, and holds ours to the original's answer in ONNX Runtime.

python -m onnx_input.slimming CLI FILE CASE_FOLDER [FILE CASE_FOLDER ...]
"""

import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import onnx
import onnxruntime

from models.check_onnx import count_nodes, findings
from models.distance import distance
from models.inputs import Array, feeds_of

TOLERANCE = 1e-3


def seconds_of(command: list[str]) -> float:
    """The processor time of the whole command, which other work on the machine disturbs less than the clock's."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def answer(path: Path, case: Path) -> list[Array]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    feeds = feeds_of(case)
    types = {port.name: port.type.tensor_type.elem_type for port in onnx.load(path).graph.input}
    inputs = {
        port.name: feeds[port.name].astype(onnx.helper.tensor_dtype_to_np_dtype(types[port.name]))
        for port in session.get_inputs()
    }
    return list(session.run(None, inputs))


def compare(cli: str, original: Path, case: Path, scratch: Path) -> bool:
    ours, theirs = scratch / "ours.onnx", scratch / "theirs.onnx"
    try:
        wanted = answer(original, case)
    except Exception:
        print(f"| {case.name} | ONNX Runtime cannot run the original |")
        return True
    try:
        our_time = seconds_of(["node", cli, str(original), "-o", str(ours)])
    except subprocess.CalledProcessError as failure:
        print(f"| {case.name} | FAILED: {failure.stderr.strip().splitlines()[0]} |")
        return False
    their_time = seconds_of([sys.executable, "-m", "onnxslim", str(original), str(theirs)])
    found = findings(str(ours))
    their_nodes = count_nodes(onnx.load(theirs).graph)
    gap = distance(wanted, answer(ours, case))
    expected = case / "expected.json"
    tolerance = json.loads(expected.read_text())["tolerance"] if expected.exists() else TOLERANCE
    remarks = {
        "WRONG": gap > tolerance,
        "INVALID": "invalid" in found and "invalid" not in findings(str(original)),
        "more nodes": found["nodes"] > their_nodes,
        "over a fifth of the time": our_time > their_time / 5,
    }
    print(
        f"| {case.name} | {found['nodes']} / {their_nodes} | {our_time:.2f} / {their_time:.2f} | {gap:.0e} |",
        ", ".join(remark for remark, applies in remarks.items() if applies) + " |",
        flush=True,
    )
    return not remarks["WRONG"] and not remarks["INVALID"]


if __name__ == "__main__":
    onnxruntime.set_default_logger_severity(4)
    print("| Model | Nodes, ours / onnxslim's | Seconds | Difference | |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        pairs = zip(sys.argv[2::2], sys.argv[3::2], strict=True)
        passed = [compare(sys.argv[1], Path(file), Path(case), Path(folder)) for file, case in pairs]
    sys.exit(not all(passed))
