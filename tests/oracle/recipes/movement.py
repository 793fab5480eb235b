"""Ops that move, join, repeat or pad values, at positions that sizes alone decide."""

import paddle
import paddle.nn.functional as F

from sweep.choices import ANY_TYPE, FLOATS
from sweep.program import Program
from sweep.recipe import PDMODEL, Outputs, recipe


@recipe(seeds=20)
def transpose(p: Program) -> Outputs:
    shape = p.shape(min_rank=1, may_be_empty=True)
    order = p.axes(len(shape), len(shape))
    x = p.tensor(shape, p.dtype(ANY_TYPE))
    return paddle.transpose(x, order if p.flag() else [axis % len(shape) for axis in order])


@recipe(seeds=28)
def concat(p: Program) -> Outputs:
    shape, dtype = p.shape(min_rank=1), p.dtype(ANY_TYPE)
    axis = p.axis(len(shape))
    parts = []
    for _ in range(p.pick(1, 2, 2, 3, 6)):
        parts.append(p.tensor(shape, dtype))
        shape[axis] = p.integer(1 if p.one_image else 0, 3)
    return paddle.concat(parts, paddle.full([1], axis, "int32") if p.pick(False, False, False, True) else axis)


@recipe(seeds=16)
def stack(p: Program) -> Outputs:
    shape, dtype = p.shape(max_rank=4), p.dtype()
    return paddle.stack([p.tensor(shape, dtype) for _ in range(p.pick(1, 2, 3))], p.axis(len(shape) + 1))


@recipe(seeds=28)
def split(p: Program) -> Outputs:
    shape = p.shape(min_rank=2, max_rank=4)
    axis = p.pick(1, -1, len(shape) - 1, 1 if p.one_image else 0)
    shape[axis] = 6
    x = p.tensor(shape, p.dtype(ANY_TYPE))
    sections = p.pick(2, 3, 1, [1, 5], [2, -1, 1], [4, 1, 1], None)
    return paddle.split(x, sections or [p.as_tensor(2), -1, 3], axis)


@recipe(seeds=12, each=["unstack", "unbind"])
def unstack(p: Program) -> Outputs:
    shape = p.shape(min_rank=1)
    axis = p.axis(len(shape))
    return getattr(paddle, p.name)(p.tensor(shape, p.dtype(), fixed=[axis]), axis)


@recipe(seeds=20)
def tile(p: Program) -> Outputs:
    shape = p.shape(max_rank=3)
    return paddle.tile(p.tensor(shape, p.dtype(ANY_TYPE)), p.sizes(p.integers(p.integer(1, len(shape) + 1), 1, 3)))


@recipe(seeds=20)
def expand(p: Program) -> Outputs:
    shape = [size if p.integer(0, 1) else 1 for size in p.shape(max_rank=4)]
    target = [p.integer(1, 3) if size == 1 else p.pick(size, -1) for size in shape]
    return paddle.expand(p.tensor(shape, p.dtype(ANY_TYPE)), p.sizes(p.pick([], [], [2]) + target))


@recipe()
def expand_as(p: Program) -> Outputs:
    shape = p.shape(min_rank=1)
    like = p.tensor(shape)
    return paddle.expand_as(p.weight(p.broadcastable(shape)), like) + like


@recipe(seeds=4)
def broadcast_tensors(p: Program) -> Outputs:
    return paddle.broadcast_tensors([p.tensor([1, 3, 1], fixed=None), p.tensor([2, 1, 4], fixed=None)])


@recipe(seeds=12)
def flip(p: Program) -> Outputs:
    shape = p.shape(min_rank=1)
    return paddle.flip(p.tensor(shape, p.dtype(ANY_TYPE)), p.axes(len(shape)))


@recipe(seeds=20)
def roll(p: Program) -> Outputs:
    shape = p.shape(min_rank=1)
    x, axes = p.tensor(shape, p.dtype()), p.pick(None, *[p.axes(len(shape))] * 3)
    shifts = p.integers(len(axes or [0]), -7, 7)
    return paddle.roll(x, p.as_tensor(shifts, "int64") if p.pick(False, False, True) else shifts, axes)


@recipe(seeds=12, each=["tril", "triu"])
def triangle(p: Program) -> Outputs:
    return getattr(paddle, p.name)(p.tensor(p.shape(min_rank=2), p.dtype(ANY_TYPE)), p.pick(0, 1, -1, 9))


@recipe(seeds=12)
def meshgrid(p: Program) -> Outputs:
    dtype = p.dtype()
    return paddle.meshgrid([p.tensor([p.integer(1, 4)], dtype) for _ in range(p.pick(2, 2, 3))])


@recipe(seeds=16)
def repeat_interleave(p: Program) -> Outputs:
    shape = p.shape(1, 4)
    x, axis = p.tensor(shape, p.dtype()), p.axis_from_end_in_pir(len(shape))
    if p.flag():
        return paddle.repeat_interleave(x, p.integer(1, 3), p.pick(axis, axis, None))
    return paddle.repeat_interleave(x, p.tensor([shape[axis]], "int32", 1, 3), axis)


@recipe(seeds=40)
def pad_sides(p: Program) -> Outputs:
    layout = p.pick("NCHW", "NCHW", "NCHW", "NHWC", "NCL", "NLC", "NCDHW", "NDHWC")
    sides = len(layout) - 2
    x, paddings = p.image(sides=sides, layout=layout, dtype=p.dtype()), p.integers(2 * sides, 0, 3 if sides < 3 else 1)
    given = p.as_tensor(paddings) if p.pick(False, False, True) else paddings
    return F.pad(x, given, p.pick("constant", "reflect", "replicate", "circular"), p.pick(0.0, 2.0, -1.5), layout)


@recipe(seeds=12)
def pad_every_axis(p: Program) -> Outputs:
    shape = p.shape(1, 4)
    return F.pad(p.tensor(shape, p.dtype()), p.integers(2 * len(shape), 0, 1), value=p.pick(0.0, 2.0, -1.5))


@recipe(seeds=12, each=["pixel_shuffle", "pixel_unshuffle", "channel_shuffle"])
def shuffle(p: Program) -> Outputs:
    factor, layout = p.pick(2, 2, 3), p.pick("NCHW", "NCHW", "NHWC")
    c, h, w = {
        "pixel_shuffle": (factor * factor * 2, 2, 3),
        "pixel_unshuffle": (2, factor * 2, factor * 3),
        "channel_shuffle": (factor * 4, 2, 3),
    }[p.name]
    shape = [p.batch(), c, h, w] if layout == "NCHW" else [p.batch(), h, w, c]
    fixed = [1, 2, 3] if p.name == "pixel_unshuffle" else [layout.index("C")]
    return getattr(F, p.name)(p.tensor(shape, p.dtype(FLOATS), fixed=fixed), factor, layout)


@recipe(seeds=12)
def temporal_shift(p: Program) -> Outputs:
    frames, layout = p.pick(2, 3), p.pick("NCHW", "NHWC")
    x = p.tensor([frames * p.batch(), *([8, 2, 2] if layout == "NCHW" else [2, 2, 8])], fixed=[layout.index("C")])
    return F.temporal_shift(x, frames, p.pick(0.25, 0.125, 0.4), data_format=layout)


@recipe(seeds=12)
def unfold(p: Program) -> Outputs:
    paddings = p.integers(p.pick(2, 4), 0, 2)
    return F.unfold(p.image(), p.integers(2, 1, 3), p.integers(2, 2, 3), paddings, p.integers(2, 1, 2))


@recipe(seeds=4)
def fold(p: Program) -> Outputs:
    return F.fold(p.tensor([p.batch(), 8, 6], fixed=None), [3, 4], 2)


@recipe(seeds=4, each=["diag", "diagonal"])
def diagonal(p: Program) -> Outputs:
    shape = p.shape(1, 2) if p.name == "diag" else p.shape(2, 4)
    return getattr(paddle, p.name)(p.tensor([size + 1 for size in shape], fixed=None), p.pick(0, 1, -1))


@recipe(seeds=4, formats=PDMODEL)
def shuffle_channel(p: Program) -> Outputs:
    return p.op("shuffle_channel", {"X": p.image(6)}, group=p.pick(2, 3))


@recipe(seeds=4, formats=PDMODEL)
def transpose_v1(p: Program) -> Outputs:
    return p.op("transpose", {"X": p.image()}, axis=p.pick([0, 2, 3, 1], [0, 1, 3, 2]))


@recipe(formats=PDMODEL)
def expand_v1(p: Program) -> Outputs:
    shape = p.shape(1, 3)
    x, times = p.tensor(shape), p.integers(len(shape), 1, 3)
    if p.flag():
        return p.op("expand", {"X": x}, expand_times=times)
    return p.op("expand", {"X": x, "ExpandTimes": p.as_tensor(times)})


@recipe(seeds=4, formats=PDMODEL)
def reverse(p: Program) -> Outputs:
    return p.op("reverse", {"X": p.image()}, axis=p.axes(4))


@recipe(formats=PDMODEL, each=["partial_sum", "partial_concat"])
def partial(p: Program) -> Outputs:
    shape = [p.batch(), 6]
    parts = [p.tensor(shape, fixed=None if p.one_image else [1]) for _ in range(p.pick(2, 3))]
    return p.op(p.name, {"X": parts}, start_index=p.pick(0, 2), length=p.pick(-1, 3))
