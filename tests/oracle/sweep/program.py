"""What a recipe builds with: inputs, weights, sizes given as tensors, and ops that have no public function."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import paddle

from sweep.choices import Array, Choices, Shape

Tensor = Any


@dataclass(frozen=True)
class Input:
    name: str
    declared_shape: list[int]
    values: Array
    tensor: Tensor


class Program(Choices):
    def __init__(self, name: str, seed: int, is_pir: bool) -> None:
        super().__init__(name, seed)
        self.is_pir = is_pir
        self.inputs: list[Input] = []
        # The outputs whose rows may come in any order, so long as it is the same order in each.
        self.unordered: list[int] = []

    def feed(self, values: Array, fixed: Sequence[int] | None = ()) -> Tensor:
        """A real input. Its sizes may be left open, except along the `fixed` axes, or at all if that is None."""
        declared = list(values.shape)
        if self.open_sizes and fixed is not None:
            free = [axis for axis, size in enumerate(declared) if size and {axis, axis - values.ndim}.isdisjoint(fixed)]
            for axis in [axis for axis in free if self.integer(0, 2)] or free:
                declared[axis] = -1
        name = f"x{len(self.inputs) or ''}"
        tensor = paddle.static.data(name, declared, str(values.dtype))
        self.inputs.append(Input(name, declared, values, tensor))
        return tensor

    def constant(self, values: Array) -> Tensor:
        """A tensor in the file of weights."""
        initializer = paddle.nn.initializer.Constant(0)
        parameter = paddle.create_parameter(list(values.shape), str(values.dtype), default_initializer=initializer)
        self.set_parameter(parameter, values)
        return parameter

    def set_parameter(self, parameter: Tensor, values: Array) -> None:
        paddle.static.global_scope().var(parameter.name).get_tensor().set(values, paddle.CPUPlace())

    def seeded(self, layer: Any) -> Any:
        """Gives a float32 layer seeded weights, and puts it in inference mode."""
        for parameter in layer.parameters():
            self.set_parameter(parameter, self.values(parameter.shape, low=-1, high=1))
        layer.eval()
        return layer

    def given(self, values: Array, fixed: Sequence[int] | None = ()) -> Tensor:
        """An operand. A program of one image has a float32 input, and weights for its other operands."""
        if not self.one_image:
            return self.feed(values, fixed)
        if self.inputs:
            return self.constant(values)
        image = self.feed(values.astype("float32"), fixed)
        return image if values.dtype == "float32" else image.astype(str(values.dtype))

    def tensor(
        self, shape: Shape, dtype: str = "float32", low: float = -3, high: float = 3, fixed: Sequence[int] | None = ()
    ) -> Tensor:
        return self.given(self.values(shape, dtype, low, high), fixed)

    def weight(self, shape: Shape, dtype: str = "float32", low: float = -1, high: float = 1) -> Tensor:
        return self.constant(self.values(shape, dtype, low, high))

    def image(
        self, channels: int | None = None, sides: int = 2, layout: str = "NCHW", dtype: str = "float32"
    ) -> Tensor:
        """A batch of images with sides of 5 to 8, or 4 to 5 for volumes. The count of channels is never open."""
        sizes = self.integers(sides, 5, 8) if sides < 3 else self.integers(sides, 4, 5)
        axis = sides + 1 if layout.endswith("C") else 1
        shape = [min(self.batch(), 2), *sizes]
        shape.insert(axis, channels or self.integer(1, 3))
        return self.tensor(shape, dtype, fixed=[axis])

    def axis_from_end_in_pir(self, rank: int) -> int:
        """For ops that, in Paddle 2.6, read outside their memory when given a negative axis."""
        axis = self.axis(rank)
        return axis if self.is_pir else axis % rank

    def as_tensor(self, value: Any, dtype: str = "int32") -> Tensor:
        """A number or a list as a vector, which an op of the program makes or the caller feeds."""
        values = np.array(value, dtype, ndmin=1)
        if not self.one_image and self.flag():
            return self.feed(values, fixed=None)
        return paddle.full([1], values.item(), dtype) if values.size == 1 else paddle.assign(values)

    def number(self, value: float, dtype: str = "int32") -> Any:
        """The number itself or, one time in three, a tensor that holds it."""
        return self.as_tensor(value, dtype) if self.pick(False, False, True) else value

    def sizes(self, values: Shape, dtype: str = "int32") -> Any:
        """The list itself, a tensor that holds it, or a list with tensors among its numbers."""
        form = self.pick("list", "list", "tensor", "mixed")
        if form == "list" or not values:
            return list(values)
        if form == "tensor":
            return self.as_tensor(values, dtype)
        return [value if place % 2 else self.as_tensor(value, dtype) for place, value in enumerate(values)]

    def op(
        self, op_type: str, inputs: dict[str, Any], outputs: str = "Out", updated: Any = None, /, **attrs: Any
    ) -> Tensor:
        """Appends a .pdmodel op, and gives its result or a list of them.

        `outputs` reads like "Out Index:int32 Levels*3". `updated` maps further outputs to tensors that exist.
        """
        helper = paddle.base.layer_helper.LayerHelper(op_type)
        results = {}
        for output in outputs.split():
            slot, _, count = output.partition("*")
            name, _, dtype = slot.partition(":")
            made = [helper.create_variable_for_type_inference(dtype or "float32") for _ in range(int(count or 1))]
            results[name] = made if count else made[0]
        present = {name: tensor for name, tensor in inputs.items() if tensor is not None}
        helper.append_op(type=op_type, inputs=present, outputs=results | (updated or {}), attrs=attrs)
        listed = list(results.values())
        return listed if len(listed) > 1 else listed[0]
