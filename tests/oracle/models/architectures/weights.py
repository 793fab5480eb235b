"""Seeded weights under which a signal neither dies nor grows, so that the answer depends on the input."""

import math
from typing import Any

import numpy as np
import paddle

from models.inputs import Array

# Taking all of each channel's mean away makes a deep random network chaotic. Taking none makes it deaf to its input.
CENTERING = 0.6


def is_batch_norm(layer: Any) -> bool:
    return hasattr(layer, "_mean") and hasattr(layer, "_variance")


def is_product(layer: Any) -> bool:
    return isinstance(layer, paddle.nn.layer.conv._ConvNd | paddle.nn.Linear)


def assign(parameter: Any, values: Array) -> None:
    parameter.set_value(np.asarray(values, np.float32))


def first_values(layer: Any, name: str, shape: list[int], random: np.random.Generator) -> Array:
    if isinstance(layer, paddle.nn.PReLU):
        return random.uniform(0.1, 0.4, shape)
    if len(shape) > 1:
        fan_in = shape[0] if isinstance(layer, paddle.nn.Linear) else math.prod(shape[1:])
        return (random.random(shape, np.float32) - 0.5) * math.sqrt(12 / fan_in)
    is_offset = "bias" in name or "beta" in name
    return random.uniform(-0.2, 0.2, shape) if is_offset else random.uniform(0.6, 1.0, shape)


def seed_weights(model: Any, inputs: list[Any], is_chaotic: bool) -> None:
    """Draws every weight, then runs the model once and fits each layer to what reaches it."""
    random = np.random.default_rng(1)
    centering, damping = (0, 4) if is_chaotic else (CENTERING, 1)
    fitted: set[int] = set()

    def is_first_call(layer: Any) -> bool:
        is_first = id(layer) not in fitted
        fitted.add(id(layer))
        return is_first

    def fit_statistics(layer: Any, arguments: tuple[Any, ...]) -> None:
        values = arguments[0].numpy()
        if values.size == 0 or not is_first_call(layer):
            return
        channels = np.moveaxis(values, 1, 0).reshape(values.shape[1], -1)
        mean = centering * channels.mean(axis=1)
        variance = np.square(channels - mean[:, None]).mean() + 1e-3
        assign(layer._mean, mean)
        assign(layer._variance, damping * variance * random.uniform(0.7, 1.4, len(mean)))

    def fit_gain(layer: Any, arguments: tuple[Any, ...], output: Any) -> Any:
        if output.size == 0 or not is_first_call(layer):
            return output
        assign(layer.weight, layer.weight.numpy() / max(0.1, np.sqrt(np.square(output.numpy()).mean())))
        return layer.forward(*arguments)

    hooks = []
    for layer in model.sublayers(include_self=True):
        for name, parameter in layer.named_parameters(include_sublayers=False):
            # Parameters that do not learn are tables, such as the weights of an integral, or statistics.
            if not parameter.stop_gradient or is_product(layer) or is_batch_norm(layer):
                assign(parameter, first_values(layer, name, parameter.shape, random))
        if is_batch_norm(layer):
            hooks.append(layer.register_forward_pre_hook(fit_statistics))
        elif is_product(layer):
            hooks.append(layer.register_forward_post_hook(fit_gain))
    with paddle.no_grad():
        model(*inputs)
    for hook in hooks:
        hook.remove()
