"""Imports one module of a toolkit, without the libraries that the rest of the toolkit needs."""

import importlib
import importlib.util
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any
from unittest.mock import MagicMock


class StandInFinder:
    """Answers the import of an unneeded library, or of anything in it, with a mock."""

    def __init__(self, unneeded: str) -> None:
        self.unneeded = unneeded.split()

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        unneeded = any(f"{name}.".startswith(f"{each}.") for each in self.unneeded)
        loader: Any = self
        return ModuleSpec(name, loader, is_package=True) if unneeded else None

    def create_module(self, spec: ModuleSpec) -> Any:
        return MagicMock(name=spec.name, __path__=[], __spec__=spec, __version__="1.0")

    def exec_module(self, module: ModuleType) -> None:
        pass


def import_without(unneeded: str, name: str) -> Any:
    """Does not run the packages around the module, which import the whole toolkit."""
    if not any(isinstance(finder, StandInFinder) for finder in sys.meta_path):
        sys.meta_path.insert(0, StandInFinder(unneeded))
    parts = name.split(".")
    for package in (".".join(parts[:depth]) for depth in range(1, len(parts))):
        if package not in sys.modules and (spec := importlib.util.find_spec(package)):
            sys.modules[package] = importlib.util.module_from_spec(spec)
    return importlib.import_module(name)
