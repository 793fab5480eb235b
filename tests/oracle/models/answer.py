"""Writes Paddle's answer as expected.json: python -m models.answer CASE_FOLDER MODEL_FOLDER."""

import json
import math
import sys
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import paddle

from models.distance import distance, kind_of
from models.inputs import Array, feeds_of
from models.programs import SavedProgram

TOLERANCE = 0.001
# About as much as rounding adds up to when the sums of a deep model are taken in another order.
NUDGE = 1e-5
NUDGES_OF_A_JUMPY_MODEL = 8
MOST_VALUES = 4000


def stride_for(output: Array) -> int:
    """A stride that shares no factor with the size, so that it visits every column and channel."""
    if output.size <= MOST_VALUES:
        return 1
    stride = next(each for each in count(math.ceil(output.size / MOST_VALUES)) if math.gcd(each, output.size) == 1)
    # A sample of a sharp softmax may miss every peak, and then says nothing.
    sizes = np.abs(output.ravel())
    return stride if sizes[::stride].max() >= sizes.max() / 100 else 1


def described(output: Array) -> dict[str, Any]:
    kind = kind_of(output)
    stride = 1 if kind == "rows" else stride_for(output)
    values = [int(each) if kind == "labels" else float(f"{each:.7g}") for each in output.ravel()[::stride]]
    return {"kind": kind, "shape": output.shape, "stride": stride, "values": values}


def jump_of(program: SavedProgram, case: Path, answer: list[Array]) -> float:
    """The farthest that the answer moves under a nudge. One nudge is enough for a model that barely moves."""
    farthest = 0.0
    for attempt in range(NUDGES_OF_A_JUMPY_MODEL):
        farthest = max(farthest, distance(answer, program.run(feeds_of(case, nudge=NUDGE, nudge_seed=attempt))))
        if farthest < TOLERANCE / 4:
            break
    return farthest


def rounded(measure: float) -> float:
    """JSON has no infinity, and a distance of 1 already means a wholly different answer."""
    return float(f"{min(measure, 1):.2g}")


def write_answer(program: SavedProgram, case: Path) -> None:
    answer = program.run(feeds_of(case))
    if not all(np.isfinite(output).all() for output in answer):
        raise ArithmeticError("Paddle's answer is not finite")
    jump = jump_of(program, case, answer)
    expected = {
        "by": f"Paddle {paddle.__version__}",
        "tolerance": max(TOLERANCE, rounded(2 * jump)),
        "jump": rounded(jump),
        "dependence": rounded(distance(answer, program.run(feeds_of(case, seed=2)))),
        "outputs": [described(output) for output in answer],
    }
    (case / "expected.json").write_text(json.dumps(expected, separators=(",", ":")))


if __name__ == "__main__":
    case, model = map(Path, sys.argv[1:])
    write_answer(SavedProgram(model), case)
