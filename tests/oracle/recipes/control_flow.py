"""Branches, loops and tensor arrays."""

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle.static.nn import cond, switch_case, while_loop
from paddle.tensor import array_length, array_read, array_write, create_array
from paddle.tensor.manipulation import tensor_array_to_tensor

from sweep.program import Program, Tensor
from sweep.recipe import Outputs, recipe


def whole(value: int) -> Tensor:
    return paddle.full([1], value, "int64")


def either_way(p: Program, x: Tensor) -> Tensor:
    """A condition on the values of `x`, which the seed makes true or false."""
    return x.mean() > p.pick(-9.0, 9.0)


def trip_count(p: Program, least: int = 0) -> Tensor:
    count = p.pick(least, 1, 3, 4)
    return whole(count) if p.one_image else p.feed(np.array([count], "int64"), fixed=None)


@recipe(seeds=12)
def cond_on_values(p: Program) -> Outputs:
    x = p.tensor(p.shape(min_rank=1))
    return cond(either_way(p, x), lambda: F.relu(x) + 1, lambda: x * -2)


@recipe()
def cond_on_constant(p: Program) -> Outputs:
    x = p.image()
    return cond(whole(p.pick(0, 2)) > whole(1), lambda: F.sigmoid(x), lambda: x * x)


@recipe()
def cond_on_size(p: Program) -> Outputs:
    x = p.image()
    return cond(paddle.shape(x)[3] > p.pick(2, 20), lambda: F.max_pool2d(x, 3, 1, 1), lambda: x + 1)


@recipe()
def cond_on_input(p: Program) -> Outputs:
    x = p.image()
    return cond(p.feed(np.array([p.flag()]), fixed=None), lambda: x, lambda: x - 1)


@recipe()
def cond_with_weights(p: Program) -> Outputs:
    x, first, second = p.image(2), p.weight([3, 2, 3, 3]), p.weight([3, 2, 1, 1])
    outside = F.relu(x)
    return cond(either_way(p, x), lambda: F.conv2d(outside, first, padding=1), lambda: F.conv2d(x, second)) * 2


@recipe()
def cond_of_several(p: Program) -> Outputs:
    x = p.tensor(p.shape(min_rank=2))
    return cond(either_way(p, x), lambda: [x + 1, x.argmax(), whole(3)], lambda: [x * 2, x.argmin(), whole(-1)])


@recipe()
def cond_of_two_shapes(p: Program) -> Outputs:
    x = p.image()
    return cond(either_way(p, x), lambda: x[:, :, :2], lambda: paddle.concat([x, x], 2)) + 1


@recipe()
def cond_on_emptiness(p: Program) -> Outputs:
    """How detectors guard the ops that follow a selection."""
    x = p.tensor([p.batch(), 6])
    chosen = paddle.masked_select(x, x > p.pick(0.0, 9.0))
    return cond(paddle.shape(chosen)[0] == 0, lambda: paddle.zeros([1]), lambda: chosen.max(keepdim=True))


@recipe(seeds=12)
def cond_in_cond(p: Program) -> Outputs:
    x = p.tensor(p.shape(min_rank=1))

    def inner() -> Tensor:
        y = paddle.tanh(x)
        return cond(either_way(p, y), lambda: y + x, lambda: y * x)

    return cond(either_way(p, x), inner, lambda: x - 3)


@recipe()
def switch(p: Program) -> Outputs:
    x = p.tensor(p.shape(min_rank=1))
    return switch_case(p.as_tensor(p.pick(0, 2, 5)), {0: lambda: x + 1, 2: lambda: x * 3}, default=lambda: -x)


@recipe(seeds=16)
def while_counted(p: Program) -> Outputs:
    x = p.tensor(p.shape(min_rank=1))
    limit = trip_count(p)
    count, y = while_loop(lambda i, _: i < limit, lambda i, y: [i + 1, paddle.tanh(y) + x], [whole(0), x * 2])
    return [y, count] if p.flag() else y


@recipe()
def while_on_values(p: Program) -> Outputs:
    x, limit = p.tensor(p.shape(min_rank=1), low=1), p.pick(0.5, 20.0, 100.0)
    return while_loop(lambda y: y.max() < limit, lambda y: [y * 1.7], [x + 0.1])


@recipe()
def while_over_rows(p: Program) -> Outputs:
    """A recurrent cell, with its weight outside the loop."""
    x, weight = p.tensor([p.batch(), 4, 3], fixed=[2]), p.weight([3, 3])
    steps = paddle.shape(x)[1:2].astype("int64")

    def step(i: Tensor, state: Tensor) -> list[Tensor]:
        return [i + 1, paddle.tanh(paddle.matmul(state, weight) + paddle.gather(x, i, 1).squeeze(1))]

    return while_loop(lambda i, _: i < steps, step, [whole(0), x.mean(1)])[1]


@recipe()
def while_in_place(p: Program) -> Outputs:
    x, limit = p.tensor([1, 4], fixed=None), trip_count(p)

    def step(i: Tensor, y: Tensor) -> list[Tensor]:
        if p.is_pir:
            return [paddle._C_ops.increment_(i, 1.0), paddle._C_ops.assign_out_(y * 0.5 + x, y)]
        paddle.assign(y * 0.5 + x, y)
        return [paddle.increment(i), y]

    return while_loop(lambda i, _: i < limit, step, [whole(0), x * 2])


@recipe()
def while_swapping(p: Program) -> Outputs:
    x, limit = p.tensor([1, 4]), trip_count(p)
    return while_loop(lambda i, *_: i < limit, lambda i, a, b: [i + 1, b * 1, a + b], [whole(0), x + 1, x * 2])[1:]


@recipe()
def while_growing(p: Program) -> Outputs:
    x = p.feed(p.values([1, 3]), fixed=[1])
    limit, start = trip_count(p), paddle.tile(x, p.feed(np.array([1, 1], "int32"), fixed=None)).reshape([-1, 3])
    return while_loop(lambda i, _: i < limit, lambda i, y: [i + 1, paddle.concat([y * 2, x])], [whole(0), start])[1]


@recipe()
def while_with_break(p: Program) -> Outputs:
    x, limit = p.tensor([1, 5], low=1), p.pick(5.0, 1e4)

    def step(i: Tensor, y: Tensor, _: Tensor) -> list[Tensor]:
        return [i + 1, y * 2, (y.max() > limit).reshape([1])]

    start = [whole(0), x + 1, paddle.full([1], False, "bool")]
    return while_loop(lambda i, _, done: paddle.logical_and(i < 5, paddle.logical_not(done)), step, start)[:2]


@recipe()
def while_in_while(p: Program) -> Outputs:
    x, limit = p.tensor([1, 2, 3]), trip_count(p)

    def outer(i: Tensor, y: Tensor) -> list[Tensor]:
        _, z = while_loop(lambda j, _: j <= i, lambda j, z: [j + 1, z * 0.5 + x], [whole(0), y + 1])
        return [i + 1, z]

    return while_loop(lambda i, _: i < limit, outer, [whole(0), x * 2])[1]


@recipe()
def cond_in_while(p: Program) -> Outputs:
    x, limit = p.tensor([1, 2, 3]), trip_count(p)

    def step(i: Tensor, y: Tensor) -> list[Tensor]:
        return [i + 1, cond(i % 2 == 0, lambda: y + x, lambda: y * -0.5)]

    return while_loop(lambda i, _: i < limit, step, [whole(0), x * 2])[1]


@recipe()
def while_in_cond(p: Program) -> Outputs:
    x, limit = p.tensor([1, 2, 3]), trip_count(p)

    def loop() -> Tensor:
        return while_loop(lambda i, _: i < limit, lambda i, y: [i + 1, y + x], [whole(0), x * 2])[1]

    return cond(either_way(p, x), loop, lambda: x - 1)


@recipe()
def while_setting_rows(p: Program) -> Outputs:
    """How table recognizers collect the result of each step."""
    x, limit = p.tensor([p.batch(), 3], fixed=None), trip_count(p)

    def step(i: Tensor, rows: Tensor) -> list[Tensor]:
        return [i + 1, paddle.static.setitem(rows, (slice(None), i[0]), x * i.astype("float32") + 1)]

    return while_loop(lambda i, _: i < limit, step, [whole(0), paddle.zeros([x.shape[0], 4, 3])])[1]


@recipe()
def array_without_loop(p: Program) -> Outputs:
    x, array = p.tensor(p.shape(min_rank=1)), create_array("float32")
    for place, item in [(0, x + 1), (1, x * 2), (p.pick(0, 2), -x)]:
        array_write(item, whole(place), array)
    return [array_read(array, whole(p.pick(0, 1))), array_length(array)]


@recipe(seeds=16)
def array_filled_by_loop(p: Program) -> Outputs:
    x, limit = p.tensor([p.batch(), 2, 3]), trip_count(p, least=2)

    def step(i: Tensor, y: Tensor, array: Tensor) -> list[Tensor]:
        array_write(y, array_length(array), array)
        return [i + 1, paddle.sin(y) + x, array]

    array = while_loop(lambda i, *_: i < limit, step, [whole(0), x * 2, create_array("float32")])[2]
    return tensor_array_to_tensor(array, axis=p.pick(0, 1, 2), use_stack=p.flag())[0]


@recipe()
def array_read_in_loop(p: Program) -> Outputs:
    x, limit = p.tensor([1, 4], fixed=None), trip_count(p)

    def step(i: Tensor, array: Tensor) -> list[Tensor]:
        array_write(array_read(array, i) * 0.5 + x, i + 1, array)
        return [i + 1, array]

    count, array = while_loop(lambda i, _: i < limit, step, [whole(0), array_write(x * 2, whole(0))])
    return array_read(array, count)
