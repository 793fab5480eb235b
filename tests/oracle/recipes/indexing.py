"""Ops that read or write values by position."""

from typing import Any

import numpy as np
import paddle
import paddle.nn.functional as F

from sweep.choices import ANY_TYPE, INTEGERS, Array
from sweep.program import Program
from sweep.recipe import EVERY_VERSION, PDMODEL, Outputs, recipe

FAR = 2**31 - 1


def bounds(p: Program, size: int) -> tuple[int, int]:
    """The ends of a run that is not empty. They may count from the end, or lie beyond it."""
    start = p.integer(0, size - 1)
    end = p.integer(start + 1, size)
    return p.pick(start, start - size), p.pick(end, size + 3, FAR) if end == size else p.pick(end, end - size)


def subscript(p: Program, shape: list[int], steps: list[int]) -> tuple[Any, ...]:
    def along(size: int) -> Any:
        step = steps[p.integer(0, len(steps) - 1)]
        run = slice(*bounds(p, size), step) if step > 0 else slice(p.pick(None, -1, size // 2), None, step)
        return p.pick(slice(None), run, run, p.integer(-size, size - 1))

    return tuple(along(size) for size in shape)


def coordinates(p: Program, sizes: list[int], outer: list[int]) -> Array:
    return np.stack([p.values(outer, "int64", 0, size - 1) for size in sizes], -1).astype(p.pick(*INTEGERS))


@recipe(seeds=32)
def slice_(p: Program) -> Outputs:
    shape = p.shape(min_rank=1)
    x, axes = p.tensor(shape, p.dtype(ANY_TYPE)), p.axes(len(shape))
    starts, ends = zip(*(bounds(p, shape[axis]) for axis in axes), strict=True)
    return paddle.slice(x, axes if p.flag() else [axis % len(shape) for axis in axes], p.sizes(starts), p.sizes(ends))


@recipe()
def slice_to_nothing(p: Program) -> Outputs:
    x = p.tensor([1, 3, 4])
    start, end = p.pick((2, 2), (4, 9), (3, 1), (0, 0))
    empty = paddle.slice(x, [2], [start], [end])
    return paddle.concat([empty, x], 2) if p.flag() else empty


@recipe(seeds=24)
def strided_slice(p: Program) -> Outputs:
    shape = p.shape(min_rank=1)
    x, axes = p.tensor(shape, p.dtype(ANY_TYPE)), [axis % len(shape) for axis in p.axes(len(shape))]
    starts, ends = zip(*(bounds(p, shape[axis]) for axis in axes), strict=True)
    return paddle.strided_slice(x, axes, p.sizes(starts), p.sizes(ends), p.sizes(p.integers(len(axes), 1, 3)))


@recipe(seeds=40, formats=EVERY_VERSION)
def strided_slice_backwards(p: Program) -> Outputs:
    start, end = p.pick(-1, 5, 4, 9, -2), p.pick(-1, 0, 1, -5, -6, -7, -8, -FAR)
    return paddle.strided_slice(p.tensor([1, 2, 6]), [2], [start], [end], [p.pick(-1, -1, -2)])


@recipe(seeds=32, formats=EVERY_VERSION)
def getitem(p: Program) -> Outputs:
    shape = p.shape(min_rank=1)
    x, index = p.tensor(shape, p.dtype()), subscript(p, shape, [1, 1, 2, -1, -2])
    return x[p.pick(index, index, (None, *index), (..., index[-1]))] * 2


@recipe(seeds=12)
def getitem_by_tensor(p: Program) -> Outputs:
    x = p.tensor([p.batch(), 4, 5])
    rows, columns = p.tensor([3], "int64", 0, 3, fixed=None), p.weight([3], "int64", 0, 4)
    return p.pick(lambda: x[:, rows], lambda: x[:, rows, columns], lambda: x[0][rows], lambda: x[:, rows[0]])()


@recipe(seeds=32, formats=EVERY_VERSION)
def set_value(p: Program) -> Outputs:
    shape, dtype = p.shape(1, 4), p.dtype()
    x, index = p.tensor(shape, dtype), subscript(p, shape, [1, 1, 1, 2, -1])
    part = np.zeros(shape)[index].shape
    value = p.pick(lambda: 7, lambda: p.tensor(part, dtype), lambda: p.tensor(p.broadcastable(part), dtype))()
    return paddle.static.setitem(x * 2, index, value)


@recipe()
def set_value_at_tensor(p: Program) -> Outputs:
    x, start = p.tensor([p.batch(), 5, 3]), p.as_tensor(p.integer(0, 3))
    index = p.pick((slice(None), slice(start, start + 2)), (slice(None), start[0]))
    return paddle.static.setitem(x * 2, index, p.weight([3]) if p.flag() else -1.5)


@recipe()
def index_put(p: Program) -> Outputs:
    x = p.tensor([3, 4, 2])
    rows, columns = p.given(np.array([2, 0], "int64"), None), p.tensor([2], "int64", -4, 3, fixed=None)
    return paddle.index_put(x, (rows, columns), p.weight(p.pick([2, 2], [1])), accumulate=p.flag())


@recipe(seeds=24)
def gather(p: Program) -> Outputs:
    shape = p.shape(min_rank=1)
    x, axis = p.tensor(shape, p.dtype()), p.axis_from_end_in_pir(len(shape))
    index = p.tensor(p.pick([3], [1], [], [2, 1]), p.pick(*INTEGERS), 0, shape[axis] - 1, fixed=[1])
    return paddle.gather(x, index, axis)


@recipe(seeds=12)
def index_select(p: Program) -> Outputs:
    shape = p.shape(min_rank=1)
    x, axis = p.tensor(shape, p.dtype()), p.axis(len(shape))
    return paddle.index_select(x, p.tensor([p.integer(1, 4)], p.pick(*INTEGERS), 0, shape[axis] - 1), axis)


@recipe(seeds=16)
def gather_nd(p: Program) -> Outputs:
    shape = p.shape(min_rank=1)
    x, index = p.tensor(shape, p.dtype(ANY_TYPE)), coordinates(p, shape[: p.integer(1, len(shape))], p.shape(0, 2))
    return paddle.gather_nd(x, p.given(index, fixed=[-1]))


@recipe()
def index_sample(p: Program) -> Outputs:
    rows = p.batch()
    return paddle.index_sample(p.tensor([rows, 5], p.dtype()), p.tensor([rows, 3], p.pick(*INTEGERS), 0, 4))


@recipe(seeds=16)
def take_along_axis(p: Program) -> Outputs:
    shape = p.shape(1, 4)
    axis = p.axis(len(shape))
    x, size = p.tensor(shape, p.dtype(), fixed=range(1, 4)), shape[axis]
    shape = [each if p.integer(0, 3) else 1 for each in shape]
    shape[axis] = p.integer(1, 3)
    return paddle.take_along_axis(x, p.tensor(shape, p.pick(*INTEGERS), 0, size - 1, fixed=None), axis)


@recipe(seeds=12)
def put_along_axis(p: Program) -> Outputs:
    shape = p.shape(1, 4)
    axis = p.axis(len(shape))
    x = p.tensor(shape, fixed=None)
    index = np.take(np.argsort(p.distinct(shape), axis), range(p.integer(1, shape[axis])), axis)
    return paddle.put_along_axis(x, p.given(index, None), p.weight(index.shape), axis, p.pick("assign", "add", "mul"))


@recipe(seeds=16)
def scatter(p: Program) -> Outputs:
    inner, dtype, overwrite = p.integers(p.pick(0, 1, 2), 1, 3), p.dtype(), p.flag()
    x = p.tensor([5, *inner], dtype)
    index = p.random.choice(5, 4, replace=not overwrite).astype(p.pick(*INTEGERS))
    return paddle.scatter(x, p.given(index), p.tensor([4, *inner], dtype, fixed=[1, 2]), overwrite)


@recipe(seeds=12)
def scatter_nd_add(p: Program) -> Outputs:
    shape, dtype, outer = p.shape(1, 3), p.dtype(), p.pick([4], [2, 2])
    depth = p.integer(1, len(shape))
    x, index = p.tensor(shape, dtype, fixed=[1, 2]), p.given(coordinates(p, shape[:depth], outer), None)
    return paddle.scatter_nd_add(x, index, p.tensor(outer + shape[depth:], dtype, fixed=None))


@recipe(seeds=12)
def nonzero(p: Program) -> Outputs:
    return paddle.nonzero(p.given(p.among(p.shape(min_rank=1), p.pick([0, 1, -2], [0, 1], [0]), p.dtype(ANY_TYPE))))


@recipe()
def masked_select(p: Program) -> Outputs:
    x = p.tensor(p.shape(min_rank=1), p.dtype())
    return paddle.masked_select(x, x > p.pick(0, 1, 9))


@recipe(seeds=12)
def embedding(p: Program) -> Outputs:
    ids = p.tensor(p.shape(1, 3), p.pick(*INTEGERS), 0, 4)
    return F.embedding(ids, p.weight([5, 3]), padding_idx=p.pick(None, 0, 2, -1))


@recipe()
def one_hot(p: Program) -> Outputs:
    return F.one_hot(p.tensor(p.shape(1, 3), p.pick(*INTEGERS), 0, 3), p.number(p.pick(4, 6)))


@recipe(seeds=4)
def searchsorted(p: Program) -> Outputs:
    x = p.given(p.among(p.shape(1, 3), [-2, -1, 0.5, 1, 4]))
    return paddle.searchsorted(p.constant(np.array([-1, 0, 1, 1, 3], "float32")), x, p.flag(), p.flag())


@recipe()
def crop(p: Program) -> Outputs:
    x = p.tensor([1, 3, 5, 6], fixed=None)
    return paddle.crop(x, p.sizes([1, 2, 3, 4]), p.sizes([0, p.integer(0, 1), *p.integers(2, 0, 2)]))


@recipe(seeds=4, formats=PDMODEL)
def lookup_table_v1(p: Program) -> Outputs:
    ids = p.tensor([p.batch(), 4, 1], "int64", 0, 4, fixed=[2])
    return p.op("lookup_table", {"Ids": ids, "W": p.weight([5, 3])}, padding_idx=p.pick(-1, 2))
