"""Ops that change a tensor's shape and keep its values in order, and arithmetic on sizes."""

import math

import paddle
import paddle.nn.functional as F

from sweep.choices import ANY_TYPE
from sweep.program import Program
from sweep.recipe import PDMODEL, Outputs, recipe


def regrouped(p: Program, shape: list[int]) -> list[int]:
    """Another shape with as many values, in which 0 copies a size and -1 is what remains."""
    cut = p.integer(0, len(shape))
    target = [*shape[:cut], *p.pick([math.prod(shape[cut:])], shape[cut:][::-1], [1, math.prod(shape[cut:])])]
    if cut and p.flag():
        target[cut - 1] = 0
    if target and p.flag():
        target[-1] = -1
    return target


@recipe(seeds=32)
def reshape(p: Program) -> Outputs:
    shape = p.shape()
    return paddle.reshape(p.tensor(shape, p.dtype(ANY_TYPE)), p.sizes(regrouped(p, shape)))


@recipe(seeds=16)
def flatten(p: Program) -> Outputs:
    shape = p.shape(min_rank=1, may_be_empty=True)
    start, stop = sorted(p.integers(2, 0, len(shape) - 1))
    x = p.tensor(shape, p.dtype())
    return paddle.flatten(x, p.pick(start, start - len(shape)), p.pick(stop, stop - len(shape)))


@recipe(seeds=24)
def squeeze(p: Program) -> Outputs:
    shape = [size if p.integer(0, 1) else 1 for size in p.shape(min_rank=1)]
    axes = p.axes(len(shape))
    for axis in axes:
        shape[axis] = 1
    if p.pick(False, False, False, True):
        return paddle.squeeze(p.tensor(shape, fixed=[axis for axis, size in enumerate(shape) if size == 1]))
    return paddle.squeeze(p.tensor(shape, p.dtype(ANY_TYPE)), axes)


@recipe()
def squeeze_longer_axis(p: Program) -> Outputs:
    """Paddle leaves an axis that is longer than 1, even one whose size is open in the file."""
    return paddle.squeeze(p.tensor([1, 3, 1, 4]), p.pick([1], [1, 2], [-1, 0]))


@recipe(seeds=24)
def unsqueeze(p: Program) -> Outputs:
    shape = p.shape(max_rank=4, may_be_empty=True)
    axes = [p.axis(len(shape) + 1 + place) for place in range(p.pick(1, 1, 2))]
    x = p.tensor(shape, p.dtype(ANY_TYPE))
    return paddle.unsqueeze(x, paddle.to_tensor(axes, "int32") if p.pick(False, False, False, True) else axes)


@recipe(each=["shape", "numel"])
def measure(p: Program) -> Outputs:
    return getattr(paddle, p.name)(p.tensor(p.shape(min_rank=1, may_be_empty=True), p.dtype()))


@recipe(seeds=12)
def reshape_by_own_sizes(p: Program) -> Outputs:
    x = p.image(4)
    n, c, h, w = (paddle.shape(x)[axis] for axis in range(4))
    tokens = F.softmax(x.reshape([n, c, h * w]).transpose([0, 2, 1]))
    return tokens.reshape(p.pick([n, h, w, c], [-1, w, 2, c // 2], [0, w, h, -1]))


@recipe()
def pad_to_multiple(p: Program) -> Outputs:
    x, window = p.image(), p.pick(3, 4)
    bottom, right = ((window - paddle.shape(x)[axis : axis + 1] % window) % window for axis in (2, 3))
    zero = paddle.zeros_like(right)
    return F.pad(x, paddle.concat([zero, right, zero, bottom]).astype("int32"))


@recipe()
def sizes_as_floats(p: Program) -> Outputs:
    x = p.image()
    sides = paddle.shape(x)[2:].astype("float32")
    return F.interpolate(x / sides[0], (sides * p.pick(1.5, 0.75)).astype("int32"), mode="bilinear")


@recipe(formats=PDMODEL)
def flatten2(p: Program) -> Outputs:
    shape = p.shape(min_rank=2)
    return p.op("flatten2", {"X": p.tensor(shape)}, "Out XShape", axis=p.integer(0, len(shape)))[0]


@recipe(formats=PDMODEL)
def reshape_v1(p: Program) -> Outputs:
    shape = p.shape(min_rank=1)
    return p.op("reshape", {"X": p.tensor(shape)}, shape=regrouped(p, shape))


@recipe(seeds=4)
def reshape_by_weight(p: Program) -> Outputs:
    return paddle.reshape(p.tensor([1, 2, 3, 4]), p.constant(p.among([1], [24, -1], "int32")))
