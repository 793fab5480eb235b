"""Ops that pair the values of operands, which broadcast."""

import numpy as np
import paddle

from sweep.choices import ANY_TYPE, FLOATS, INTEGERS, NUMBERS
from sweep.program import Program
from sweep.recipe import EVERY_VERSION, PDMODEL, PIR, Outputs, recipe

DIVISORS = [-4, -3, -2, -1, 1, 2, 3, 5]


def two_shapes(p: Program) -> tuple[list[int], list[int]]:
    shape = p.shape(may_be_empty=True)
    first = [size if p.integer(0, 1) else 1 for size in shape] if p.pick(False, False, True) else shape
    return first, p.broadcastable(shape)


@recipe(seeds=20, each=["add", "subtract", "multiply", "maximum", "minimum"])
def arithmetic(p: Program) -> Outputs:
    dtype = p.dtype()
    operands = [p.tensor(shape, dtype) for shape in two_shapes(p)]
    return getattr(paddle, p.name)(*operands[:: p.pick(1, -1)])


@recipe(seeds=20, each=["divide", "floor_divide", "remainder"], formats=EVERY_VERSION)
def division(p: Program) -> Outputs:
    dtype = p.dtype(("int32", "int64", "float32") if p.name == "floor_divide" else NUMBERS)
    first, second = two_shapes(p)
    return getattr(paddle, p.name)(p.tensor(first, dtype, -9, 9), p.given(p.among(second, DIVISORS, dtype)))


@recipe(seeds=16)
def elementwise_pow(p: Program) -> Outputs:
    dtype = p.dtype()
    first, second = two_shapes(p)
    if p.flag():
        return paddle.pow(p.tensor(first, dtype), p.given(p.among(second, [1, 2, 3], dtype)))
    return paddle.pow(p.tensor(first, dtype, 0.3), p.tensor(second, dtype, 0 if dtype in INTEGERS else -2))


@recipe(each=["atan2", "fmax", "fmin"])
def of_one_shape(p: Program) -> Outputs:
    shape, dtype = p.shape(min_rank=1), p.dtype(FLOATS)
    return getattr(paddle, p.name)(p.tensor(shape, dtype), p.tensor(shape, dtype))


@recipe(seeds=12, each=["equal", "not_equal", "less_than", "less_equal", "greater_than", "greater_equal"])
def comparison(p: Program) -> Outputs:
    dtype = p.dtype(ANY_TYPE)
    result = getattr(paddle, p.name)(*(p.given(p.among(shape, [-1, 0, 0.5, 2], dtype)) for shape in two_shapes(p)))
    return result.astype("float32") if p.flag() else result


@recipe(each=["logical_and", "logical_or", "logical_xor"])
def logical(p: Program) -> Outputs:
    dtype = p.dtype(("bool", "int32", "float32"))
    return getattr(paddle, p.name)(*(p.given(p.among(shape, [0, 0, 1, -2], dtype)) for shape in two_shapes(p)))


@recipe(each=["bitwise_and", "bitwise_or", "bitwise_xor"])
def bitwise(p: Program) -> Outputs:
    dtype = p.dtype(("bool", *INTEGERS))
    return getattr(paddle, p.name)(*(p.tensor(shape, dtype, -20, 20) for shape in two_shapes(p)))


@recipe(seeds=16)
def where(p: Program) -> Outputs:
    shape, dtype = p.shape(), p.dtype()
    x = p.tensor(shape, dtype)
    y = p.tensor(p.broadcastable(shape) if p.pick(False, False, True) else shape, dtype)
    return paddle.where(x > y if p.flag() else p.tensor(shape, "bool"), x, y * 2)


@recipe()
def masked_fill(p: Program) -> Outputs:
    shape = p.shape(min_rank=1)
    return paddle.masked_fill(p.tensor(shape), p.tensor(p.broadcastable(shape), "bool"), p.pick(0.0, -9.5))


@recipe(seeds=12)
def add_n(p: Program) -> Outputs:
    shape, dtype = p.shape(), p.dtype()
    return paddle.add_n([p.tensor(shape, dtype) for _ in range(p.pick(1, 2, 4))])


@recipe(seeds=16)
def with_python_number(p: Program) -> Outputs:
    x, number = p.tensor(p.shape(), p.dtype(), 1, 9), p.pick(2, 1.5, -3)
    return p.pick(lambda: x + number, lambda: number - x, lambda: x / number, lambda: number / x, lambda: x * number)()


@recipe(seeds=4)
def lerp(p: Program) -> Outputs:
    shape = p.shape()
    return paddle.lerp(p.tensor(shape, fixed=None), p.tensor(p.broadcastable(shape), fixed=None), 0.3)


@recipe(seeds=4, formats=PIR)
def isclose(p: Program) -> Outputs:
    shape = p.shape()
    return paddle.isclose(p.tensor(shape), p.tensor(shape), rtol=0.2531, atol=0.5017)


@recipe(seeds=4)
def large_integers(p: Program) -> Outputs:
    """Beyond what a float32 holds exactly."""
    x = p.feed(p.values([2, 3], "int64", 2**30, 2**40))
    return x * p.constant(np.array([3], "int64")) + p.constant(p.values([3], "int64", 2**30, 2**40))


@recipe(seeds=24, formats=PDMODEL)
def elementwise_axis(p: Program) -> Outputs:
    shape = p.shape(min_rank=2)
    axis = p.integer(0, len(shape) - 1)
    x, y = p.tensor(shape, low=0.5), p.tensor(shape[axis : p.integer(axis + 1, len(shape))], low=0.5)
    op_type = "elementwise_" + p.pick("add", "sub", "mul", "div", "max", "min", "pow")
    return p.op(op_type, p.pick({"X": x, "Y": y}, {"X": x, "Y": y}, {"X": y, "Y": x}), axis=axis)
