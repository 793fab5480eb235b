"""Matrix products."""

import paddle
import paddle.nn.functional as F

from sweep.choices import FLOATS, NUMBERS
from sweep.program import Program
from sweep.recipe import PDMODEL, Outputs, recipe

EQUATIONS = [
    "bij,bjk->bik",
    "bhqd,bhkd->bhqk",
    "bchw,kc->bkhw",
    "bij->bji",
    "bij->b",
    "bi,j->bij",
    "bij,jk",
    "...j,jk->...k",
    "bi,ij,jk->bk",
    "bii->bi",
]


def factor_shapes(p: Program, flip_x: bool, flip_y: bool) -> tuple[list[int], list[int]]:
    batch = p.shape(2, 5)[:-2]
    rows, inner, columns = p.integers(3, 1, 5)
    x = [inner, rows] if flip_x else [rows, inner]
    y = [columns, inner] if flip_y else [inner, columns]
    return batch + x, p.pick(batch, []) + y


@recipe(seeds=32)
def matmul(p: Program) -> Outputs:
    flip_x, flip_y, dtype = p.flag(), p.flag(), p.dtype(NUMBERS if p.is_pir else FLOATS)
    x, y = factor_shapes(p, flip_x, flip_y)
    return paddle.matmul(p.tensor(x, dtype), p.tensor(p.broadcastable(y[:-2]) + y[-2:], dtype), flip_x, flip_y)


@recipe(seeds=12)
def matmul_of_vectors(p: Program) -> Outputs:
    x, y = p.pick(([4], [4]), ([1, 3, 4], [4]), ([4], [2, 4, 4]), ([4], [4, 3]), ([1, 1, 3, 4], [2, 4, 2]))
    return paddle.matmul(p.tensor(x), p.tensor(y))


@recipe(seeds=12)
def linear(p: Program) -> Outputs:
    shape, dtype = p.shape(1, 4), p.dtype(FLOATS)
    x = p.tensor(shape, dtype, fixed=[-1])
    return F.linear(x, p.weight([shape[-1], 3], dtype), p.weight([3], dtype) if p.pick(True, True, False) else None)


@recipe(each=["bmm", "mv", "dot"])
def product(p: Program) -> Outputs:
    n, dtype = p.batch(), p.dtype(FLOATS)
    shapes = {"bmm": ([n, 3, 4], [n, 4, 2]), "mv": ([3, 4], [4]), "dot": [p.pick([4], [n, 4])] * 2}[p.name]
    return getattr(paddle, p.name)(
        *(p.tensor(shape, dtype, fixed=None if p.name == "dot" else [-1]) for shape in shapes)
    )


@recipe(seeds=4)
def addmm(p: Program) -> Outputs:
    x = p.tensor([p.batch(), 4], fixed=None)
    return paddle.addmm(p.weight([1, 3]), x, p.weight([4, 3]), p.pick(1.0, 0.5), p.pick(1.0, -2.0))


@recipe(seeds=20)
def einsum(p: Program) -> Outputs:
    equation = p.pick(*EQUATIONS)
    sizes = {letter: p.integer(2, 4) for letter in "cdhijkqw."} | {"b": p.batch()}
    terms = equation.split("->")[0].replace("...", "b.").split(",")
    return paddle.einsum(equation, *(p.tensor([sizes[each] for each in term], fixed=range(1, 4)) for term in terms))


@recipe(seeds=16, formats=PDMODEL)
def matmul_v1(p: Program) -> Outputs:
    flip_x, flip_y = p.flag(), p.flag()
    x, y = (p.tensor(shape) for shape in factor_shapes(p, flip_x, flip_y))
    return p.op("matmul", {"X": x, "Y": y}, transpose_X=flip_x, transpose_Y=flip_y, alpha=p.pick(1.0, 0.25))


@recipe(seeds=12, formats=PDMODEL)
def mul(p: Program) -> Outputs:
    x_axes, inner = p.pick((1, 24), (2, 12), (3, 4))
    y_axes, y_shape = p.pick((1, [inner, 3]), (2, [2, inner // 2, 3]), (1, [inner, 2, 2]))
    inputs = {"X": p.tensor([p.batch(), 2, 3, 4], fixed=range(x_axes, 4)), "Y": p.weight(y_shape)}
    return p.op("mul", inputs, x_num_col_dims=x_axes, y_num_col_dims=y_axes)


@recipe(seeds=12, formats=PDMODEL)
def fc(p: Program) -> Outputs:
    axes, inner = p.pick((1, 24), (2, 12), (3, 4))
    x = p.tensor([p.batch(), 2, 3, 4], fixed=range(axes, 4))
    inputs = {"Input": x, "W": p.weight([inner, 5]), "Bias": p.weight([5]) if p.pick(True, True, False) else None}
    activation = "" if inputs["Bias"] is None else p.pick("", "relu")
    return p.op("fc", inputs, in_num_col_dims=axes, activation_type=activation)
