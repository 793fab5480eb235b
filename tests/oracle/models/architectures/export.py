"""Exports one architecture in the format of the running Paddle: python -m models.architectures.export NAME FOLDER."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import paddle

from models.architectures.catalog import CATALOG
from models.architectures.recipe import Recipe
from models.architectures.weights import seed_weights
from models.inputs import feeds_of


def case_of(recipe: Recipe) -> dict[str, Any]:
    values = {"im_shape": [recipe.height, recipe.width], "scale_factor": [1, 1]}
    inputs = {name: {"shape": [1, 2], "values": values[name]} for name in recipe.further_inputs}
    return {
        "family": recipe.family,
        "targets": ["onnx"] if inputs else ["onnx", "paddlejs"],
        "inputs": {"image": {"shape": [1, recipe.channels, recipe.height, recipe.width]}, **inputs},
    }


def input_specs(recipe: Recipe) -> list[Any]:
    batch = -1 if recipe.open_batch else 1
    size = [-1, -1] if recipe.open_size else [recipe.height, recipe.width]
    shapes = {"image": [batch, recipe.channels, *size], **{name: [batch, 2] for name in recipe.further_inputs}}
    return [paddle.static.InputSpec(shape, "float32", name) for name, shape in shapes.items()]


def export(recipe: Recipe, folder: Path) -> None:
    (folder / "case.json").write_text(json.dumps(case_of(recipe)))
    # Some models draw numbers of their own while they are built.
    paddle.seed(1)
    np.random.seed(1)
    model = recipe.build()
    model.eval()
    seed_weights(
        model, [paddle.to_tensor(values, "float32") for values in feeds_of(folder).values()], recipe.is_chaotic
    )
    traced = paddle.jit.to_static(model, input_spec=input_specs(recipe), full_graph=True)
    paddle.jit.save(traced, str(folder / "model"))
    (folder / "model.pdiparams.info").unlink(missing_ok=True)


if __name__ == "__main__":
    export(CATALOG[sys.argv[1]], Path(sys.argv[2]))
