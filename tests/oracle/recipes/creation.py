"""Ops that make a tensor from numbers and sizes. Each program also has an input, as a model must."""

import numpy as np
import paddle

from sweep.choices import ANY_TYPE, FLOATS, INTEGERS
from sweep.program import Program, Tensor
from sweep.recipe import EVERY_VERSION, PDMODEL, Outputs, recipe


def using(p: Program, x: Tensor, made: Tensor) -> Outputs:
    """`x` has one value."""
    return made.astype("float32") + x if p.one_image else [made, x * 2]


@recipe(seeds=24)
def full(p: Program) -> Outputs:
    x, dtype = p.tensor([1, 1]), p.pick(*ANY_TYPE)
    value = 1 if dtype == "bool" else p.number(p.pick(0, 3, -2.5), dtype)
    return using(p, x, paddle.full(p.sizes(p.shape(max_rank=4, may_be_empty=True)), value, dtype))


@recipe(seeds=4)
def full_of_extremes(p: Program) -> Outputs:
    x = p.tensor(p.shape())
    return paddle.minimum(x, paddle.full([1], p.pick(float("inf"), 3e38, -1e-30), "float32"))


@recipe(seeds=16)
def full_like(p: Program) -> Outputs:
    x = p.tensor(p.shape(may_be_empty=True), p.dtype())
    made = paddle.full_like(x, p.pick(0, 1, -2.5), p.pick(None, *ANY_TYPE))
    return made.astype("float32") + x if p.one_image else made


@recipe(seeds=4)
def empty(p: Program) -> Outputs:
    """Only the shape is defined."""
    x = p.tensor([1, 1])
    return using(p, x, paddle.ones_like(paddle.empty(p.sizes([2, 3]), p.pick("float32", "int64"))))


@recipe(seeds=12)
def assign_value(p: Program) -> Outputs:
    x = p.tensor([1, 1])
    return using(p, x, paddle.assign(p.values(p.shape(1, 4), p.pick(*ANY_TYPE))))


@recipe(seeds=28, formats=EVERY_VERSION)
def arange(p: Program) -> Outputs:
    x, dtype = p.tensor([1, 1]), p.pick(*FLOATS, *INTEGERS)
    whole = [(0, 5, 1), (2, 11, 3), (7, -2, -2)]
    fractions = [(0, 0.3, 0.1), (1, 1.6, 0.2), (0.5, -1, -0.25), (0, 2.1, 0.7), (0.1, 0.7, 0.1)]
    limits = p.pick(*whole, *fractions) if dtype in FLOATS else p.pick(*whole)
    return using(p, x, paddle.arange(*(p.number(limit, dtype) for limit in limits), dtype))


@recipe()
def arange_of_width(p: Program) -> Outputs:
    x = p.image()
    return x + paddle.arange(paddle.shape(x)[3], dtype=p.pick("int64", "int32", "float32")).astype("float32")


@recipe(seeds=20)
def linspace(p: Program) -> Outputs:
    x, dtype = p.tensor([1, 1]), p.pick(*FLOATS, *INTEGERS)
    start, stop = p.pick((0, 1), (-1, 1), (10, -3))
    count = p.number(p.pick(1, 2, 5, 8))
    return using(p, x, paddle.linspace(p.number(start, dtype), p.number(stop, dtype), count, dtype))


@recipe()
def eye(p: Program) -> Outputs:
    x = p.tensor([1, 1])
    return using(p, x, paddle.eye(p.integer(1, 4), p.pick(None, 2, 5), p.pick(*FLOATS, *INTEGERS)))


@recipe(seeds=4)
def gaussian_without_spread(p: Program) -> Outputs:
    """Random values have no one answer, so the deviation is zero."""
    x = p.tensor([1, 1])
    return using(p, x, paddle.tensor.random.gaussian(p.sizes([2, 3]), mean=1.5, std=0.0))


@recipe(formats=PDMODEL)
def fill_constant_batch_size_like(p: Program) -> Outputs:
    x, (dtype, code) = p.image(), p.pick(("float32", 5), ("int64", 3))
    attrs = {"input_dim_idx": p.pick(0, 0, 2), "output_dim_idx": p.pick(0, 1), "value": p.pick(0.0, 2.0)}
    return p.op("fill_constant_batch_size_like", {"Input": x}, f"Out:{dtype}", shape=[2, 3], dtype=code, **attrs)


@recipe(seeds=4)
def uniform_in_range(p: Program) -> Outputs:
    """Random values have no one answer, so they are rounded down to one."""
    x = p.tensor([1, 1])
    return using(p, x, paddle.floor(paddle.uniform(p.sizes([2, 3]), min=2.1, max=2.9)))


@recipe(seeds=4)
def multinomial_of_certainty(p: Program) -> Outputs:
    return paddle.multinomial(p.given(np.eye(4, dtype="float32")[p.integers(p.batch(), 0, 3)]))
