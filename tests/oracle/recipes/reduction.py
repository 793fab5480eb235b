"""Ops that combine, rank or normalize the values along axes."""

import paddle
import paddle.nn.functional as F

from sweep.choices import FLOATS, INTEGERS, NUMBERS
from sweep.program import Program
from sweep.recipe import PDMODEL, Outputs, recipe


def some_axes(p: Program, rank: int) -> int | list[int] | None:
    return p.pick(None, p.axis(rank), p.axis(rank), p.axes(rank), p.axes(rank)) if rank else None


@recipe(seeds=24, each=["sum", "mean", "max", "min", "prod", "amax", "amin"])
def reduce(p: Program) -> Outputs:
    shape = p.shape(may_be_empty=p.name == "sum")
    reach = 1.5 if p.name == "prod" else 3
    x = p.tensor(shape, p.dtype(FLOATS if p.name == "mean" else NUMBERS), -reach, reach)
    return getattr(paddle, p.name)(x, axis=some_axes(p, len(shape)), keepdim=p.flag())


@recipe(seeds=16)
def sum_as_type(p: Program) -> Outputs:
    shape = p.shape(min_rank=1)
    x = p.tensor(shape, p.dtype(("float32", "bool", "int32")))
    return paddle.sum(x, some_axes(p, len(shape)), p.pick(None, *NUMBERS), p.flag())


@recipe()
def reduce_axis_tensor(p: Program) -> Outputs:
    shape = p.shape(min_rank=2)
    x = p.tensor(shape)
    return p.pick(paddle.sum, paddle.max)(x, paddle.full([1], p.axis(len(shape)), "int64"), keepdim=p.flag())


@recipe(seeds=12, each=["all", "any"])
def reduce_truth(p: Program) -> Outputs:
    shape = p.shape()
    x = p.given(p.among(shape, [0, 1, *[p.name == "all"] * 3], "bool"))
    return getattr(paddle, p.name)(x, some_axes(p, len(shape)), p.flag())


@recipe(seeds=12, each=["logsumexp", "var", "std"])
def statistic(p: Program) -> Outputs:
    shape = [size + 1 for size in p.shape(1, 3)]
    reach = p.pick(3, 120)
    return getattr(paddle, p.name)(p.tensor(shape, low=-reach, high=reach), some_axes(p, len(shape)), keepdim=p.flag())


@recipe(seeds=20, each=["argmax", "argmin"])
def position(p: Program) -> Outputs:
    shape, dtype = p.shape(), p.dtype()
    x = p.given(p.distinct(shape, dtype) if p.flag() else p.among(shape, [-1, 0, 2], dtype))
    axis = p.pick(None, *[p.axis(len(shape))] * 3) if shape else None
    return getattr(paddle, p.name)(x, axis, p.flag(), p.pick(*INTEGERS))


@recipe(seeds=16, each=["softmax", "log_softmax"])
def softmax(p: Program) -> Outputs:
    shape, reach = p.shape(), p.pick(3, 3, 120 if p.name == "softmax" else 30)
    return getattr(F, p.name)(p.tensor(shape, p.dtype(FLOATS), -reach, reach), p.axis(len(shape)))


@recipe(seeds=2)
def log_softmax_far_below(p: Program) -> Outputs:
    """On the CPU, Paddle takes no logit to lie more than 64 below the largest."""
    return F.log_softmax(p.tensor([1, 3, 8], low=-120, high=120))


@recipe(seeds=16)
def cumsum(p: Program) -> Outputs:
    shape = p.shape()
    x = p.tensor(shape, p.dtype())
    return paddle.cumsum(x, p.pick(None, *[p.axis(len(shape))] * 3), p.pick(None, None, "float64"))


@recipe()
def cumsum_exclusive(p: Program) -> Outputs:
    shape = p.shape(min_rank=1)
    x, axis, exclusive, reverse = p.tensor(shape), p.axis(len(shape)), p.flag(), p.flag()
    if p.is_pir:
        return paddle._C_ops.cumsum(x, axis, False, exclusive, reverse)
    return p.op("cumsum", {"X": x}, axis=axis, exclusive=exclusive, reverse=reverse)


@recipe(seeds=4)
def cumprod(p: Program) -> Outputs:
    shape = p.shape(min_rank=1)
    return paddle.cumprod(p.tensor(shape, p.dtype()), p.axis(len(shape)))


@recipe(seeds=24)
def p_norm(p: Program) -> Outputs:
    shape = p.shape(min_rank=1)
    order = p.pick(2, 1, 3, 0.5, 0, float("inf"), -float("inf"))
    x = p.tensor(shape, p.dtype(FLOATS))
    return paddle.linalg.norm(x, order, p.pick(None, *[p.axis(len(shape))] * 3), p.flag())


@recipe()
def frobenius_norm(p: Program) -> Outputs:
    return paddle.linalg.norm(p.tensor(p.shape(min_rank=2)), "fro", p.pick([-2, -1], [0, 1], None), p.flag())


@recipe()
def normalize(p: Program) -> Outputs:
    shape = p.shape(min_rank=2)
    return F.normalize(p.tensor(shape), p.pick(2, 1), p.axis(len(shape)), p.pick(1e-12, 2.0))


@recipe(seeds=12)
def dist(p: Program) -> Outputs:
    shape = p.shape(min_rank=1)
    order = p.pick(2, 1, 0, 3, float("inf"), -float("inf"))
    return paddle.dist(p.tensor(shape), p.tensor(p.broadcastable(shape)), order)


@recipe(seeds=12)
def softmax_with_cross_entropy(p: Program) -> Outputs:
    shape, soft = p.shape(2, 4), p.flag()
    axis = p.axis(len(shape))
    classes = shape[axis] = 3
    logits = p.tensor(shape, fixed=[axis])
    if not soft:
        shape[axis] = 1
    label = p.tensor(shape, "float32" if soft else "int64", 0, 1 if soft else classes - 1, fixed=[axis])
    return F.softmax_with_cross_entropy(logits, label, soft, p.pick(-100, 0), return_softmax=p.flag(), axis=axis)


@recipe(seeds=24)
def topk(p: Program) -> Outputs:
    shape = p.shape(min_rank=1)
    axis = p.axis(len(shape))
    x = p.given(p.distinct(shape, p.dtype()))
    return paddle.topk(x, p.number(p.integer(1, shape[axis])), axis, largest=p.flag())


@recipe(seeds=16, each=["argsort", "sort"])
def sorting(p: Program) -> Outputs:
    shape = p.shape()
    return getattr(paddle, p.name)(p.given(p.distinct(shape, p.dtype())), p.axis(len(shape)), p.flag())


@recipe(seeds=16)
def unique(p: Program) -> Outputs:
    shape = p.shape(1, 3)
    x = p.given(p.among(shape, [-1, 0, 2], p.dtype()))
    return paddle.unique(x, p.flag(), p.flag(), p.flag(), p.pick(None, None, 0, len(shape) - 1), p.pick(*INTEGERS))


@recipe(formats=PDMODEL)
def top_k_v1(p: Program) -> Outputs:
    shape = p.shape(min_rank=1)
    x, k = p.given(p.distinct(shape)), p.integer(1, shape[-1])
    inputs = {"X": x, "K": p.as_tensor(k) if p.flag() else None}
    return p.op("top_k", inputs, "Out Indices:int64", k=k if inputs["K"] is None else 1)


@recipe(seeds=4)
def mean_all(p: Program) -> Outputs:
    x = p.tensor(p.shape())
    return paddle._C_ops.mean_all(x) if p.is_pir else p.op("mean", {"X": x})


@recipe()
def l2_normalize(p: Program) -> Outputs:
    shape = p.shape(min_rank=2)
    x, axis, epsilon = p.tensor(shape), p.axis(len(shape)), p.pick(1e-10, 0.5)
    if p.is_pir:
        return paddle._C_ops.norm(x, axis, epsilon, False)[0]
    return p.op("norm", {"X": x}, "Out Norm", axis=axis, epsilon=epsilon)[0]


@recipe()
def rfft(p: Program) -> Outputs:
    spectrum = paddle.fft.rfft(p.tensor([p.batch(), 3, p.pick(8, 5)], fixed=[2]), norm=p.pick("backward", "ortho"))
    return paddle.abs(spectrum)
