"""Ops that map each value on its own."""

import paddle
import paddle.nn.functional as F

from sweep.choices import ANY_TYPE, FLOATS, INTEGERS, NUMBERS
from sweep.program import Program, Tensor
from sweep.recipe import EVERY_VERSION, PDMODEL, PIR, Outputs, recipe

# The range of inputs on which each function is finite.
DOMAINS: dict[str, tuple[float, float]] = {
    **dict.fromkeys(["sin", "cos", "atan", "sinh", "cosh", "asinh", "tanh", "erf", "exp", "expm1"], (-4, 4)),
    **dict.fromkeys(["asin", "acos", "atanh", "tan"], (-0.95, 0.95)),
    **dict.fromkeys(["log", "log2", "log10", "log1p", "sqrt", "rsqrt", "reciprocal"], (0.05, 6)),
    "acosh": (1.05, 6),
}

# The values to try for each attribute.
ACTIVATIONS: dict[str, dict[str, list[float]]] = {
    **{name: {} for name in ["relu", "relu6", "sigmoid", "log_sigmoid", "silu", "swish", "hardswish", "mish"]},
    "softsign": {},
    "tanhshrink": {},
    "celu": {"alpha": [1.0, 0.4]},
    "elu": {"alpha": [1.0, 0.3, -0.5]},
    "gelu": {"approximate": [False, True]},
    "hardshrink": {"threshold": [0.5, 1.7]},
    "hardsigmoid": {"slope": [0.1666667, 0.2, 0.7], "offset": [0.5, 0.0, 0.3]},
    "hardtanh": {"min": [-1.0, 0.0], "max": [1.0, 2.5, 6.0]},
    "leaky_relu": {"negative_slope": [0.01, 0.0, 1.5, -0.3]},
    "selu": {"scale": [1.0507, 1.5], "alpha": [1.6733, 0.4]},
    "softplus": {"beta": [1.0, 2.5, 0.5], "threshold": [20.0, 1.0]},
    "softshrink": {"threshold": [0.5, 1.7]},
    "thresholded_relu": {"threshold": [1.0, 0.0, -0.7]},
}

HALVES = [-2.5, -1.5, -1.0, -0.5, -0.3, 0.0, 0.3, 0.5, 1.0, 1.5, 1.7, 2.5]


def not_finite(p: Program) -> Tensor:
    """A mix of numbers, infinities and NaN. A sample may not hold these, so a division makes them."""
    shape = p.shape(min_rank=2)
    return p.given(p.among(shape, [-2, 0, 1])) / p.constant(p.among(shape, [0, 1, 2]))


@recipe(each=DOMAINS)
def function(p: Program) -> Outputs:
    return getattr(paddle, p.name)(p.tensor(p.shape(may_be_empty=True), p.dtype(FLOATS), *DOMAINS[p.name]))


@recipe(each=ACTIVATIONS)
def activation(p: Program) -> Outputs:
    attrs = {name: p.pick(*options) for name, options in ACTIVATIONS[p.name].items()}
    reach = p.pick(3, 8, 40)
    return getattr(F, p.name)(p.tensor(p.shape(may_be_empty=True), p.dtype(FLOATS), -reach, reach), **attrs)


@recipe(each=["abs", "sign", "square", "neg", "trunc"])
def of_any_number(p: Program) -> Outputs:
    dtype = p.dtype(FLOATS if p.name == "sign" and not p.is_pir else NUMBERS)
    return getattr(paddle, p.name)(p.given(p.among(p.shape(may_be_empty=True), HALVES, dtype)))


@recipe(each=["floor", "ceil", "round"], formats=EVERY_VERSION)
def rounding(p: Program) -> Outputs:
    x = p.given(p.among(p.shape(), HALVES, p.dtype(FLOATS)))
    # In Paddle 3, these functions can no longer write a .pdmodel.
    return getattr(paddle, p.name)(x) if p.is_pir else p.op(p.name, {"X": x})


@recipe(seeds=4, formats=PIR)
def round_decimals(p: Program) -> Outputs:
    return paddle.round(p.given(p.among(p.shape(), [-17.26, -0.44, 1.234, 26.78])), decimals=p.pick(1, -1))


@recipe(each=["isnan", "isinf", "isfinite"], seeds=4)
def classify(p: Program) -> Outputs:
    return getattr(paddle, p.name)(not_finite(p))


@recipe(seeds=12)
def beyond_domain(p: Program) -> Outputs:
    x = p.given(p.among(p.shape(min_rank=2), [-2, 0, 0.5, 3]))
    return p.pick(paddle.log, paddle.sqrt, paddle.rsqrt, paddle.reciprocal, paddle.asin, paddle.log1p)(x)


@recipe(seeds=4)
def stanh(p: Program) -> Outputs:
    return paddle.stanh(p.tensor(p.shape()), p.pick(0.67, 1.2), p.pick(1.7159, 0.5))


@recipe(seeds=4)
def logit(p: Program) -> Outputs:
    return paddle.logit(p.tensor(p.shape(), low=0.01, high=0.99), p.pick(1e-6, 0.2))


@recipe(seeds=24, formats=EVERY_VERSION)
def scale(p: Program) -> Outputs:
    x = p.tensor(p.shape(may_be_empty=True), p.dtype())
    return paddle.scale(x, p.number(p.pick(1.0, 2.5, -0.5, 0.0), "float32"), p.pick(0.0, 1.5, -2.0), p.flag())


@recipe(seeds=20)
def clip(p: Program) -> Outputs:
    dtype = p.dtype()
    x = p.tensor(p.shape(), dtype, -7, 7)
    low, high = p.pick((-1, 2), (0, 6), (None, 1), (-2, None), (-1.5, 2.5))
    return paddle.clip(x, *(None if bound is None else p.number(bound, dtype) for bound in (low, high)))


@recipe(seeds=16)
def pow_(p: Program) -> Outputs:
    dtype = p.dtype()
    power = p.pick(2, 3, 1, 0) if dtype in INTEGERS else p.pick(2, 3, 0.5, -1, -0.5, 0, 1, 1.7)
    return paddle.pow(p.tensor(p.shape(), dtype, -3 if power in (1, 2, 3) else 0.2), power)


@recipe(seeds=40)
def cast(p: Program) -> Outputs:
    target = p.pick(*ANY_TYPE, "uint8", "int8")
    x = p.tensor(p.shape(may_be_empty=True), p.dtype((*ANY_TYPE, "uint8")), 0 if target == "uint8" or p.flag() else -5)
    return x.astype(target).astype("float32") if p.flag() else x.astype(target)


@recipe(seeds=4)
def cast_through_half(p: Program) -> Outputs:
    """The values fit float16 exactly: on the CPU, whether Paddle rounds others depends on how it was compiled."""
    return p.given(p.among(p.shape(), [-1024, -0.375, 0, 2.5])).astype("float16").astype("float32")


@recipe()
def logical_not(p: Program) -> Outputs:
    return paddle.logical_not(p.tensor(p.shape(), p.dtype(("bool", "int32", "float32"))))


@recipe()
def bitwise_not(p: Program) -> Outputs:
    return paddle.bitwise_not(p.tensor(p.shape(), p.dtype(("bool", *INTEGERS))))


@recipe()
def assign(p: Program) -> Outputs:
    return paddle.assign(p.tensor(p.shape(may_be_empty=True), p.dtype(ANY_TYPE)))


@recipe(seeds=4)
def increment(p: Program) -> Outputs:
    x, step = paddle.assign(p.tensor([1], p.dtype(), fixed=None)), p.pick(1.0, -2.0)
    return (paddle._C_ops.increment if p.is_pir else paddle.increment)(x, step)


@recipe()
def dropout(p: Program) -> Outputs:
    mode = p.pick("upscale_in_train", "downscale_in_infer")
    return F.dropout(p.tensor(p.shape()), p.pick(0.1, 0.5, 1.0), training=False, mode=mode)


@recipe(formats=PIR)
def rrelu(p: Program) -> Outputs:
    """Paddle 2.6 cannot run a file that it has saved with this op."""
    lower, upper = p.pick((1 / 8, 1 / 3), (0.0, 1.0), (0.4, 0.4))
    return F.rrelu(p.tensor(p.shape(), p.dtype(FLOATS)), lower, upper, training=False)


@recipe(seeds=12)
def prelu(p: Program) -> Outputs:
    layout = p.pick("NCHW", "NCHW", "NHWC")
    return F.prelu(p.image(3, layout=layout), p.weight([p.pick(1, 3)]), layout)


@recipe(seeds=4, formats=PDMODEL)
def prelu_element(p: Program) -> Outputs:
    return p.op(
        "prelu", {"X": p.tensor([p.batch(), 2, 3, 4], fixed=[1, 2, 3]), "Alpha": p.weight([1, 2, 3, 4])}, mode="element"
    )


@recipe(seeds=4)
def mish_threshold(p: Program) -> Outputs:
    x, threshold = p.tensor(p.shape()), p.pick(0.5, 2.0)
    return paddle._C_ops.mish(x, threshold) if p.is_pir else p.op("mish", {"X": x}, threshold=threshold)


@recipe(seeds=4, formats=PDMODEL, each=["share_data", "fill_zeros_like", "soft_relu"])
def legacy_unary(p: Program) -> Outputs:
    return p.op(p.name, {"X": p.tensor(p.shape(min_rank=1))})


@recipe(seeds=2)
def print_(p: Program) -> Outputs:
    return paddle.static.Print(p.tensor([1, 2])) * 2
