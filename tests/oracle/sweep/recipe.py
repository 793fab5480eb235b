"""The decorator that declares a recipe, and the list of all recipes."""

import importlib
import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from sweep.program import Program, Tensor

Outputs = Tensor | list[Tensor]
Build = Callable[[Program], Outputs]

BOTH = ("pdmodel", "pir")
PDMODEL = ("pdmodel",)
PIR = ("pir",)
# For ops whose meaning changed between versions: also a .pdmodel file that Paddle 3 writes and answers for.
EVERY_VERSION = ("pdmodel", "pdmodel3", "pir")


@dataclass(frozen=True)
class Recipe:
    name: str
    build: Build
    seeds: int
    formats: tuple[str, ...]


_recipes: dict[str, Recipe] = {}


def recipe(seeds: int = 8, formats: tuple[str, ...] = BOTH, each: Iterable[str] = ()) -> Callable[[Build], Build]:
    """Declares a recipe with its function's name, or one for `each` name, which the function finds in `p.name`."""

    def declare(build: Build) -> Build:
        for name in each or [build.__name__.rstrip("_")]:
            if name in _recipes:
                raise ValueError(f"Two recipes are named {name}.")
            _recipes[name] = Recipe(name, build, seeds, formats)
        return build

    return declare


def all_recipes() -> list[Recipe]:
    for family in pkgutil.iter_modules(importlib.import_module("recipes").__path__):
        importlib.import_module(f"recipes.{family.name}")
    return list(_recipes.values())
