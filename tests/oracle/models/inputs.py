"""The inputs that the referee gives a model, as its case.json describes them."""

import json
import math
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Feeds = dict[str, Array]


def uniform_numbers(count: int, seed: int) -> Array:
    """The referee's linear congruential sequence. Sums and products of uint32 wrap, as the generator needs."""
    powers = np.cumprod(np.full(count, 1664525, np.uint32), dtype=np.uint32)
    series = np.cumsum(np.concatenate([np.ones(1, np.uint32), powers[:-1]]), dtype=np.uint32)
    states = powers * np.uint32(seed * 2654435761 % 2**32) + series * np.uint32(1013904223)
    return np.asarray(states / 2**32)


def seeded_image(shape: list[int], seed: int) -> Array:
    """Waves with noise, equal to the referee's `seededInput`."""
    height, width = [1, *shape][-2:]
    numbers = uniform_numbers(3 + math.prod(shape), seed)
    down, across, phase = 0.05 + numbers[0] * 0.4, 0.05 + numbers[1] * 0.4, numbers[2] * 6
    noise = numbers[3:].reshape(-1, height, width) - 0.5
    plane, y, x = np.ogrid[: len(noise), :height, :width]
    waves = 0.7 * np.sin(y * down + phase + plane) * np.cos(x * across)
    return np.asarray(waves + 0.6 * noise, np.float32).reshape(shape)


def feeds_of(folder: Path, seed: int = 1, nudge: float = 0, nudge_seed: int = 0) -> Feeds:
    """`nudge` is the most that each value of an image is moved by."""
    feeds: Feeds = {}
    for name, described in json.loads((folder / "case.json").read_text())["inputs"].items():
        shape = described["shape"]
        if "values" in described:
            feeds[name] = np.reshape(described["values"], shape)
        else:
            noise = np.random.default_rng(nudge_seed).uniform(-nudge, nudge, shape)
            feeds[name] = (seeded_image(shape, seed) + noise).astype(np.float32)
    return feeds
