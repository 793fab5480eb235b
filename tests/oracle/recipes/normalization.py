"""Normalizations of channels and layers."""

import math

import paddle
import paddle.nn.functional as F

from sweep.choices import FLOATS
from sweep.program import Program, Tensor
from sweep.recipe import PDMODEL, PIR, Outputs, recipe


def statistics(p: Program, channels: int, dtype: str = "float32") -> list[Tensor]:
    """The mean, variance, scale and bias of a batch norm."""
    return [p.weight([channels], dtype, low, 2) for low in (-2, 0.1, -2, -2)]


@recipe(seeds=20)
def batch_norm(p: Program) -> Outputs:
    layout, dtype = p.pick("NCHW", "NCHW", "NHWC", "NC", "NCL", "NLC", "NCDHW"), p.dtype(FLOATS)
    x = p.image(3, len(layout) - 2, layout, dtype)
    return F.batch_norm(x, *statistics(p, 3, dtype), epsilon=p.pick(1e-5, 1e-3), data_format=layout)


@recipe(formats=PIR)
def batch_norm_own_statistics(p: Program) -> Outputs:
    """Paddle 2.6 cannot run this from its own file, as saving removes an output that the kernel needs."""
    x, use_global_stats, trainable = p.image(3), p.pick(False, False, True), p.pick(True, True, True, False)
    return paddle._C_ops.batch_norm(x, *statistics(p, 3), True, 0.9, 1e-5, "NCHW", use_global_stats, trainable)[0]


@recipe(seeds=20)
def layer_norm(p: Program) -> Outputs:
    shape, dtype = p.shape(min_rank=2), p.dtype(FLOATS)
    first = p.integer(1, len(shape) - 1)
    x = p.tensor(shape, dtype, fixed=range(first, len(shape)))
    scale, bias = (p.weight([math.prod(shape[first:])], dtype) if p.pick(True, True, False) else None for _ in range(2))
    return F.layer_norm(x, shape[first:], scale, bias, p.pick(1e-5, 1e-3))


@recipe(seeds=16)
def group_norm(p: Program) -> Outputs:
    layout, groups, epsilon = p.pick("NCHW", "NCHW", "NHWC"), p.pick(1, 2, 4), p.pick(1e-5, 0.1)
    x = p.image(4, 2 if layout == "NHWC" else p.pick(2, 2, 1), layout)
    scale, bias = (None if p.pick(True, True, False) else False for _ in range(2))
    return p.seeded(paddle.nn.GroupNorm(groups, 4, epsilon, weight_attr=scale, bias_attr=bias, data_format=layout))(x)


@recipe(seeds=12)
def instance_norm(p: Program) -> Outputs:
    x = p.image(3, p.pick(2, 2, 1, 3))
    scale, bias = (p.weight([3]), p.weight([3])) if p.flag() else (None, None)
    return F.instance_norm(x, weight=scale, bias=bias, eps=p.pick(1e-5, 1e-3))


@recipe(seeds=4)
def local_response_norm(p: Program) -> Outputs:
    return F.local_response_norm(p.tensor([1, 5, 3, 4], fixed=[1, 2, 3]), p.pick(3, 4), 0.1, p.pick(0.75, 0.5))


@recipe(seeds=4, formats=PDMODEL)
def lrn(p: Program) -> Outputs:
    return p.op("lrn", {"X": p.image(6)}, "Out MidOut", n=p.pick(3, 5), k=p.pick(1.0, 2.0), alpha=0.1, beta=0.75)[0]


@recipe()
def affine_channel(p: Program) -> Outputs:
    layout = p.pick("NCHW", "NHWC")
    x, scale, bias = p.image(3, layout=layout), p.weight([3]), p.weight([3])
    if p.is_pir:
        return paddle._C_ops.affine_channel(x, scale, bias, layout)
    return p.op("affine_channel", {"X": x, "Scale": scale, "Bias": bias}, data_layout=layout)


@recipe(seeds=4, formats=PDMODEL)
def data_norm(p: Program) -> Outputs:
    inputs = {"X": p.tensor([p.batch(), 4], fixed=[1])}
    inputs |= {name: p.weight([4], low=1, high=9) for name in ("BatchSize", "BatchSum", "BatchSquareSum")}
    return p.op("data_norm", inputs, "Y Means Scales", epsilon=1e-4)[0]
