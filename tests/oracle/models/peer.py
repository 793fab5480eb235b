"""Converts a model with Paddle2ONNX and then onnxslim: python -m models.peer MODEL_FOLDER OUT.onnx [unslimmed]."""

import sys
from pathlib import Path

import onnxslim
import paddle2onnx

# The opset that paddlejs-opt writes.
OPSET = 17


def convert(folder: Path, out: Path, slims: bool) -> None:
    graph = next(path for path in (folder / "model.json", folder / "model.pdmodel") if path.exists())
    # Version 2 would run an optimizer of its own as well, which onnxslim makes needless.
    options = {} if paddle2onnx.__version__.startswith("1.") else {"optimize_tool": "None"}
    unslimmed = out.with_suffix(".unslimmed")
    try:
        paddle2onnx.export(str(graph), str(folder / "model.pdiparams"), str(unslimmed), opset_version=OPSET, **options)
        if slims:
            onnxslim.slim(str(unslimmed), str(out))
        else:
            unslimmed.rename(out)
    finally:
        unslimmed.unlink(missing_ok=True)


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]), slims="unslimmed" not in sys.argv[3:])
