"""What quantization tools leave in a model. Odd scales keep values away from the halves, where rounding jumps.

No PIR program dequantizes: there, Paddle 3.3 answers dequantize_linear as if it were quantize_linear.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import paddle
import paddle.nn.functional as F

from sweep.program import Program, Tensor
from sweep.recipe import EVERY_VERSION, PDMODEL, Outputs, recipe


def scales(p: Program, count: int = 1) -> Tensor:
    return p.constant(p.values([count], low=1, high=3) + np.float32(0.00371))


def uneven(p: Program, shape: list[int], fixed: Sequence[int] = (1,)) -> Tensor:
    return p.given(p.values(shape) + np.float32(0.00137), fixed)


def linear(
    p: Program, op_type: str, x: Tensor, scale: Tensor, axis: int = -1, bits: int = 8, rounding: int = 0
) -> Tensor:
    """`op_type` is quantize_linear or dequantize_linear."""
    zero = p.constant(np.zeros(scale.shape, "float32"))
    if p.is_pir:
        unused = [p.constant(np.zeros([1], "float32")) for _ in range(2)]
        limits = (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)
        return getattr(paddle._C_ops, op_type)(x, scale, zero, *unused, axis, bits, *limits, rounding, True, False)[0]
    attrs: dict[str, Any] = {"quant_axis": axis, "bit_length": bits, "round_type": rounding, "is_test": True}
    if not paddle.__version__.startswith("2"):
        attrs |= {"qmin": -(2 ** (bits - 1)), "qmax": 2 ** (bits - 1) - 1}
    return p.op(op_type, {"X": x, "Scale": scale, "ZeroPoint": zero}, "Y", **attrs)


@recipe(seeds=20, formats=EVERY_VERSION)
def quantize_linear(p: Program) -> Outputs:
    shape, axis, bits = [p.batch(), 3, 2, 4], p.pick(-1, -1, 0, 1), p.pick(8, 8, 4)
    x, scale = uneven(p, shape), scales(p, 1 if axis < 0 else shape[axis])
    codes = linear(p, "quantize_linear", x, scale, axis, bits, p.pick(0, 1))
    dequantizes = p.pick(True, True, False) and not p.is_pir
    return linear(p, "dequantize_linear", codes, scale, axis, bits) if dequantizes else codes


@recipe(seeds=4, formats=EVERY_VERSION)
def quantize_linear_of_halves(p: Program) -> Outputs:
    x = p.given(p.among([1, 12], [-300, -127.5, -2.5, -1.5, -0.5, 0.5, 1.5, 2.5, 300]))
    return linear(p, "quantize_linear", x, p.constant(np.array([127], "float32")), rounding=p.pick(0, 1))


@recipe(seeds=16, formats=("pdmodel", "pdmodel3"))
def quantized_layer(p: Program) -> Outputs:
    x, scale = uneven(p, [p.batch(), 2, 4, 4]), scales(p)
    x = linear(p, "dequantize_linear", linear(p, "quantize_linear", x, scale), scale)
    layer, shape, axis = p.pick((F.conv2d, [3, 2, 3, 3], 0), (F.linear, [4, 3], 1))
    codes = p.constant(p.values(shape, "int8", -127, 127).astype("float32"))
    weight = linear(p, "dequantize_linear", codes, *p.pick((scales(p, 3), axis), (scales(p), -1)))
    return F.relu(layer(x, weight))


@recipe(formats=PDMODEL, each=["fake_quantize_abs_max", "fake_quantize_dequantize_abs_max"])
def by_own_maximum(p: Program) -> Outputs:
    return p.op(p.name, {"X": uneven(p, p.shape(2, 4))}, "Out OutScale", bit_length=p.pick(8, 4))[0]


@recipe(formats=PDMODEL, each=["fake_channel_wise_quantize_abs_max", "fake_channel_wise_quantize_dequantize_abs_max"])
def by_channel_maximum(p: Program) -> Outputs:
    shape, axis = p.shape(2, 4), p.pick(0, 1)
    x, maxima = uneven(p, shape, [axis]), p.constant(np.zeros([shape[axis]], "float32"))
    if p.name == "fake_channel_wise_quantize_abs_max":
        # At inference this op reads its scales from its own output, where training left them.
        p.set_parameter(maxima, p.values([shape[axis]], low=1, high=3))
    return p.op(p.name, {"X": x}, "Out", {"OutScale": maxima}, bit_length=p.pick(8, 4), quant_axis=axis)


@recipe(
    formats=PDMODEL,
    each=[
        "fake_quantize_range_abs_max",
        "fake_quantize_moving_average_abs_max",
        "fake_quantize_dequantize_moving_average_abs_max",
    ],
)
def by_stored_scale(p: Program) -> Outputs:
    inputs = {"X": uneven(p, p.shape(2, 4)), "InScale": scales(p)}
    return p.op(p.name, inputs, "Out OutScale", bit_length=p.pick(8, 4), is_test=True)[0]


@recipe(seeds=4, formats=PDMODEL)
def moving_average_abs_max_scale(p: Program) -> Outputs:
    return p.op("moving_average_abs_max_scale", {"X": p.image()}, "Out OutScale", is_test=True)[0]


@recipe(seeds=4, formats=PDMODEL)
def fake_dequantize_max_abs(p: Program) -> Outputs:
    return p.op("fake_dequantize_max_abs", {"X": p.image(), "Scale": scales(p)}, max_range=p.pick(127.0, 5461.3))


@recipe(formats=PDMODEL)
def fake_channel_wise_dequantize_max_abs(p: Program) -> Outputs:
    x, axis = p.tensor([3, 3, 2, 2], low=-127, high=127), p.pick(0, 1)
    return p.op("fake_channel_wise_dequantize_max_abs", {"X": x, "Scales": [scales(p, 3)]}, quant_axis=axis)


@recipe(formats=PDMODEL)
def frozen_quantized_layer(p: Program) -> Outputs:
    """The 1.x form: a layer works on whole numbers, and its result is scaled back."""
    x, scale = uneven(p, [p.batch(), 2, 4, 4]), scales(p)
    codes = p.op("fake_quantize_moving_average_abs_max", {"X": x, "InScale": scale}, "Out OutScale", is_test=True)[0]
    is_conv = p.flag()
    weight = p.constant(p.values([3, 2, 3, 3] if is_conv else [32, 3], "int8", -127, 127).astype("float32"))
    y = F.conv2d(codes, weight) if is_conv else p.op("mul", {"X": codes.reshape([-1, 32]), "Y": weight})
    if p.flag():
        return p.op("fake_dequantize_max_abs", {"X": y, "Scale": scale}, max_range=127 * 127 / 0.8)
    inputs = {"X": y, "Scales": [scales(p, 3), scale]}
    return p.op("fake_channel_wise_dequantize_max_abs", inputs, quant_bits=[8, 8], quant_axis=0 if is_conv else 1)
