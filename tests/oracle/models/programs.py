"""Runs a saved model in Paddle's executor, op by op as the file has it, with no optimization of the graph."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import paddle
from paddle.base.data_feeder import convert_dtype

from models.inputs import Array, Feeds


class SavedProgram:
    """A model.pdmodel under Paddle 2.6, or a model.json under Paddle 3, with its model.pdiparams."""

    def __init__(self, folder: Path) -> None:
        paddle.enable_static()
        self.folder = folder
        self.executor = paddle.static.Executor(paddle.CPUPlace())
        self.program, _, self.outputs = paddle.static.load_inference_model(str(folder / "model"), self.executor)
        self.is_pir = (folder / "model.json").exists()
        if not self.is_pir:
            choose_kernels(self.program)

    def run(self, feeds: Feeds, wanted: list[Any] | None = None) -> list[Array]:
        typed = {name: values.astype(convert_dtype(self.input(name).dtype)) for name, values in feeds.items()}
        # Paddle refuses to turn a tensor that has a LoD into an array by itself.
        tensors = self.executor.run(self.program, feed=typed, fetch_list=wanted or self.outputs, return_numpy=False)
        return [np.array(tensor) for tensor in tensors]

    def input(self, name: str) -> Any:
        block = self.program.global_block()
        if not self.is_pir:
            return block.var(name)
        feeds = (op for op in block.ops if op.name() in ("pd_op.data", "pd_op.feed"))
        return next(op.result(0) for op in feeds if op.attrs()["name"] == name)

    def intermediates(self) -> dict[str, tuple[str, Any]]:
        """The op type and the value of each tensor of the main block, in order, by the name that the converter uses."""
        return pir_values(self.program, self.folder) if self.is_pir else pdmodel_values(self.program)


def choose_kernels(program: Any) -> None:
    for op in program.global_block().ops:
        # The plain kernel unfolds its whole input, which takes tens of gigabytes for a volume.
        if op.type == "conv3d":
            op._set_attr("use_mkldnn", True)
        # oneDNN's convolution once took a bias. Paddle 2.6 has moved that to another op, and silently drops it here.
        if op.type == "conv2d" and "Bias" in op.input_names and op.input("Bias"):
            op.desc.set_type("fused_conv2d")


def pdmodel_values(program: Any) -> dict[str, tuple[str, Any]]:
    block = program.global_block()
    read = {name for each in program.blocks for op in each.ops for name in op.input_arg_names}
    ops = [op for op in block.ops if op.type != "feed"]
    values = {name: (op.type, block.var(name)) for op in ops for name in op.output_arg_names if name in read}
    tensor = paddle.base.core.VarDesc.VarType.LOD_TENSOR
    return {
        name: (kind, value) for name, (kind, value) in values.items() if value.type == tensor and not value.persistable
    }


def pir_values(program: Any, folder: Path) -> dict[str, tuple[str, Any]]:
    # A loaded program has forgotten the numbers of its values, but keeps the order of the file's ops.
    stored = json.loads((folder / "model.json").read_text())["program"]["regions"][0]["blocks"][0]["ops"]
    stored = [op for op in stored if op["#"].startswith("1.") and op["#"] != "1.fetch"]
    loaded = [op for op in program.global_block().ops if op.name().startswith("pd_op.") and op.name() != "pd_op.fetch"]
    values = {}
    for written, op in zip(stored, loaded, strict=True):
        kind = written["#"].removeprefix("1.")
        for result, value in zip(written["O"], op.results(), strict=False):
            if value.initialized() and value.is_dense_tensor_type() and not value.use_empty():
                values[f"{kind}.{result['%']}"] = (kind, value)
    return values
