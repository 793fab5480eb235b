"""The seeded choices of a recipe. They do not depend on the format, so a seed means the same in each."""

import random
import zlib
from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Shape = Sequence[int]
Option = TypeVar("Option")

FLOATS = ("float32", "float64")
INTEGERS = ("int32", "int64")
NUMBERS = FLOATS + INTEGERS
ANY_TYPE = (*NUMBERS, "bool")


class Choices:
    def __init__(self, name: str, seed: int) -> None:
        self.name = name
        self.seed = seed
        # Four seeds in a row give each pairing of these two.
        self.open_sizes = seed % 2 == 1
        self.one_image = seed % 4 < 2
        self.random = np.random.default_rng([zlib.crc32(name.encode()), seed])
        self._picks: Counter[int] = Counter()

    def pick(self, *options: Option) -> Option:
        """One option. Seeds in a row deal from a shuffled deck, so that a few seeds meet every option."""
        count = len(options)
        self._picks[count] += 1
        deal, place = divmod(self.seed, count)
        deck = random.Random(f"{self.name} {count} {self._picks[count]} {deal}").sample(options, count)
        return deck[place]

    def flag(self) -> bool:
        return self.pick(False, True)

    def integer(self, low: int, high: int) -> int:
        """Both ends are included."""
        return int(self.random.integers(low, high + 1))

    def integers(self, count: int, low: int, high: int) -> list[int]:
        return [self.integer(low, high) for _ in range(count)]

    def axis(self, rank: int) -> int:
        return self.axes(rank, 1)[0]

    def axes(self, rank: int, count: int | None = None) -> list[int]:
        """Different axes in any order, of which about half count from the end."""
        chosen = self.random.permutation(max(rank, 1))[: self.integer(1, max(rank, 1)) if count is None else count]
        return [int(axis) - max(rank, 1) * self.integer(0, 1) for axis in chosen]

    def dtype(self, options: Sequence[str] = NUMBERS) -> str:
        """An element type. A program of one image takes the first."""
        return options[0] if self.one_image else options[(self.seed // 4 * 2 + self.seed + 1) % len(options)]

    def batch(self) -> int:
        return 1 if self.one_image else self.integer(1, 3)

    def shape(self, min_rank: int = 0, max_rank: int = 5, may_be_empty: bool = False) -> list[int]:
        if self.one_image:
            rank = min(max(self.pick(4, 4, 4, 3, 2), min_rank), max_rank)
            return [1, *self.integers(rank - 1, 2, 5)] if rank > 1 else self.integers(rank, 3, 7)
        rank = self.integer(min_rank, max_rank)
        shape = self.integers(rank, 1, 6 if rank < 4 else 3)
        if may_be_empty and rank > 0 and self.integer(0, 4) == 0:
            shape[self.integer(0, rank - 1)] = 0
        return shape

    def broadcastable(self, shape: Shape) -> list[int]:
        """A shape that broadcasts to the one given."""
        dropped = self.pick(0, 0, self.integer(0, len(shape)))
        return [size if self.integer(0, 2) else 1 for size in shape[dropped:]]

    def values(self, shape: Shape, dtype: str = "float32", low: float = -3, high: float = 3) -> Array:
        """Floats have two decimals, so that they compress well and are still inexact in binary."""
        if dtype == "bool":
            return np.asarray(self.random.random(shape) < 0.5)
        if "int" in dtype:
            return np.asarray(self.random.integers(int(np.ceil(low)), int(high) + 1, shape), dtype)
        return np.asarray(np.round(self.random.uniform(low, high, shape), 2), dtype)

    def distinct(self, shape: Shape, dtype: str = "float32") -> Array:
        """Values without ties, for ops whose order among equals is not defined."""
        count = int(np.prod(shape))
        whole = (self.random.permutation(count) - count // 2).reshape(shape)
        return np.asarray(whole if "int" in dtype else whole / 8, dtype)

    def among(self, shape: Shape, options: Sequence[float], dtype: str = "float32") -> Array:
        return np.asarray(self.random.choice(options, shape), dtype)
