"""Builds one program, saves it, loads it back, and writes Paddle's answer beside it."""

import ctypes
import json
import math
from pathlib import Path
from typing import Any

import numpy as np
import paddle

from sweep.choices import Array
from sweep.program import Program
from sweep.recipe import Recipe

M_PERTURB = -6


def save(recipe: Recipe, program: Program, prefix: str) -> None:
    main, startup = paddle.static.Program(), paddle.static.Program()
    with (
        paddle.static.scope_guard(paddle.static.Scope()),
        paddle.utils.unique_name.guard(),
        paddle.static.program_guard(main, startup),
    ):
        built = recipe.build(program)
        outputs = list(built) if isinstance(built, list | tuple) else [built]
        if program.is_pir:
            # Paddle 3 drops a last `scale` by 1, with its bias, as it saves. This gives it another to drop.
            outputs = [each.scale(1.0) if each.get_defining_op().name() == "pd_op.scale" else each for each in outputs]
        inputs = [each.tensor for each in program.inputs]
        executor = paddle.static.Executor(paddle.CPUPlace())
        paddle.static.save_inference_model(prefix, inputs, outputs, executor, program=main)


def op_types(block: Any) -> set[str]:
    """The types of the ops in a PIR block, and in the blocks within it."""
    nested = (op_types(inner) for op in block.ops for inner in op.blocks())
    return {op.name().partition(".")[2] for op in block.ops}.union(*nested)


def load_and_run(program: Program, prefix: str, filler: int) -> tuple[list[Array], list[str], set[str]]:
    """Gives the outputs, the names of the inputs and the types of the ops. New memory is set from `filler`."""
    ctypes.CDLL(None).mallopt(M_PERTURB, filler)
    with paddle.static.scope_guard(paddle.static.Scope()):
        executor = paddle.static.Executor(paddle.CPUPlace())
        loaded, names, targets = paddle.static.load_inference_model(prefix, executor)
        if program.is_pir:
            types = op_types(loaded.global_block())
        else:
            types = {op.type for block in loaded.blocks for op in block.ops}
        feed = {each.name: each.values.copy() for each in program.inputs if each.name in names}
        outputs = [np.array(each) for each in executor.run(loaded, feed=feed, fetch_list=targets, return_numpy=False)]
    ctypes.CDLL(None).mallopt(M_PERTURB, 0)
    return outputs, names, types


def describe(values: Array) -> dict[str, Any]:
    def spell(value: Any) -> float | str:
        if values.dtype.kind != "f":
            return int(value)
        # NumPy prints the fewest digits that tell the value apart. JSON has no NaN, so that becomes a string.
        return float(str(value)) if math.isfinite(value) else json.dumps(float(value))

    return {"dtype": str(values.dtype), "shape": values.shape, "values": [spell(value) for value in values.flat]}


def export(recipe: Recipe, file_format: str, seed: int, folder: Path) -> None:
    program = Program(recipe.name, seed, file_format == "pir")
    prefix = str(folder / "inference")
    save(recipe, program, prefix)
    outputs, names, types = load_and_run(program, prefix, 0x3C)
    again, _, _ = load_and_run(program, prefix, 0xBD)
    if any(first.tobytes() != second.tobytes() for first, second in zip(outputs, again, strict=True)):
        raise ValueError("Paddle's answer depends on memory that it never set.")
    case = {
        "paddle": paddle.__version__,
        "ops": sorted(types),
        "inputs": [
            {"name": each.name, "declaredShape": each.declared_shape, **describe(each.values)}
            for each in program.inputs
            if each.name in names
        ],
        "outputs": [describe(each) for each in outputs],
        "unordered": program.unordered,
    }
    (folder / "case.json").write_text(json.dumps(case, separators=(",", ":")))
