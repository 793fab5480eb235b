"""Answers for a case at another batch and size: python -m models.resize CASE_FOLDER MODEL_FOLDER."""

import json
import math
import sys
from pathlib import Path
from typing import Any

from models.answer import write_answer
from models.programs import SavedProgram

Inputs = dict[str, dict[str, Any]]

# Steps of the usual total stride, in opposite directions, so that a swap of height and width shows.
HEIGHT_STEP, WIDTH_STEP = -32, 64
# A batch of two larger inputs does not fit in WebAssembly's memory.
MOST_VALUES_TO_DOUBLE = 2_000_000


def resized(inputs: Inputs, program: SavedProgram, batch: int, changes_size: bool) -> Inputs:
    name, old = next((name, each["shape"]) for name, each in inputs.items() if "values" not in each)
    declared = program.input(name).shape
    wanted = [batch, *old[1:-2], old[-2] + HEIGHT_STEP * changes_size, old[-1] + WIDTH_STEP * changes_size]
    new = [size if stated < 0 else before for size, stated, before in zip(wanted, declared, old, strict=True)]

    def further(name: str, described: dict[str, Any]) -> dict[str, Any]:
        values, rows = described["values"], new[0] if program.input(name).shape[0] < 0 else 1
        # Inputs such as im_shape repeat the picture's size.
        values = [*new[-2:], *values[2:]] if values[:2] == old[-2:] else values
        return {"shape": [rows, *described["shape"][1:]], "values": values * rows}

    return {name: further(name, each) if "values" in each else {"shape": new} for name, each in inputs.items()}


def allows_two(inputs: Inputs, program: SavedProgram) -> bool:
    # Regions that are tied to their picture by a LoD are converted for a batch of one only.
    has_lod = not program.is_pir and any(op.type == "lod_reset" for op in program.program.global_block().ops)
    return not has_lod and all(math.prod(each["shape"]) < MOST_VALUES_TO_DOUBLE for each in inputs.values())


def main(case: Path, model: Path) -> None:
    """Files often leave open what the graph cannot vary, so Paddle's refusal leads to a smaller change."""
    program = SavedProgram(model)
    description = json.loads((case / "case.json").read_text())
    batch = 2 if allows_two(description["inputs"], program) else 1
    tried = [description["inputs"]]
    for change in ((batch, True), (batch, False), (1, True)):
        inputs = resized(description["inputs"], program, *change)
        if inputs in tried:
            continue
        tried.append(inputs)
        (case / "case.json").write_text(json.dumps({**description, "inputs": inputs}))
        try:
            write_answer(program, case)
            return
        except (ValueError, RuntimeError, IndexError, OSError):
            print(f"Paddle refuses {[each['shape'] for each in inputs.values()]}.", end=" ")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
