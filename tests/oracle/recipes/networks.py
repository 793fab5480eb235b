"""The blocks that real models are made of, which the passes fold and fuse."""

import paddle
import paddle.nn.functional as F

from recipes.normalization import statistics
from sweep.program import Program
from sweep.recipe import Outputs, recipe


@recipe(seeds=16)
def conv_norm_activation(p: Program) -> Outputs:
    x, convolve = p.image(2) * p.pick(1, 0.5) + p.pick(0, 0.25), p.pick(F.conv2d, F.conv2d, F.conv2d_transpose)
    y = convolve(x, p.weight([2, 2, 3, 3]), p.weight([2]) if p.flag() else None, padding=p.pick(0, 1))
    return p.pick(F.relu, F.relu6, F.hardswish, F.silu, F.leaky_relu)(F.batch_norm(y, *statistics(p, 2)))


@recipe()
def norm_after_concat(p: Program) -> Outputs:
    x = p.image(2)
    parts = [
        F.conv2d(x, p.weight([2, 2, 1, 1])),
        F.conv2d(x, p.weight([1, 2, 3, 3]), padding=1) if p.flag() else x[:, :1],
    ]
    return F.relu(F.batch_norm(paddle.concat(parts, 1), *statistics(p, 3)))


@recipe()
def norm_after_split(p: Program) -> Outputs:
    first, second = paddle.split(F.conv2d(p.image(2), p.weight([4, 2, 1, 1])), 2, 1)
    return F.batch_norm(first, *statistics(p, 2)) * (F.batch_norm(second, *statistics(p, 2)) if p.flag() else second)


@recipe()
def squeeze_and_excite(p: Program) -> Outputs:
    x = p.image(3)
    gate = F.hardsigmoid(F.conv2d(F.adaptive_avg_pool2d(x, 1), p.weight([3, 3, 1, 1]), p.weight([3])))
    return x + x * gate if p.flag() else x * gate


@recipe()
def spelled_out_activation(p: Program) -> Outputs:
    x = p.image()
    return p.pick(
        lambda: x * F.relu6(x + 3) / 6,
        lambda: x * F.sigmoid(x),
        lambda: x * paddle.tanh(F.softplus(x)),
        lambda: 0.5 * x * (1 + paddle.erf(x / 2**0.5)),
    )()


@recipe()
def attention(p: Program) -> Outputs:
    x = p.tensor([p.batch(), 5, 4], low=-1, high=1, fixed=[2])
    q, k, v = (
        F.linear(x, p.weight([4, 12]), p.weight([12])).reshape([0, -1, 3, 2, 2]).transpose([2, 0, 3, 1, 4]).unbind()
    )
    mixed = paddle.matmul(F.softmax(paddle.matmul(q * 0.7, k.transpose([0, 1, 3, 2]))), v)
    return F.layer_norm(x + mixed.transpose([0, 2, 1, 3]).reshape([0, -1, 4]), [4], p.weight([4]), p.weight([4]))


@recipe()
def shuffle_by_reshaping(p: Program) -> Outputs:
    x = p.tensor([p.batch(), 6, 2, 3], fixed=[1, 2, 3])
    return x.reshape([-1, *p.pick([2, 3], [3, 2]), 2, 3]).transpose([0, 2, 1, 3, 4]).reshape([-1, 6, 2, 3])


@recipe()
def pad_then_window(p: Program) -> Outputs:
    x = F.pad(p.image(2), p.integers(4, 0, 1), value=p.pick(0.0, 0.0, 1.0))
    return p.pick(lambda: F.conv2d(x, p.weight([2, 2, 3, 3])), lambda: F.max_pool2d(x, 2), lambda: F.avg_pool2d(x, 2))()
