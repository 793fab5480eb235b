"""Imports model definitions from the toolkits, without the libraries that they need for training and for data."""

import importlib
import importlib.util
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any
from unittest.mock import MagicMock

from models.architectures.mending import mend

UNNEEDED = (
    "cv2 filelock matplotlib mpl_toolkits pandas pkg_resources prettytable pycocotools requests scipy sklearn tqdm "
    "visualdl ppdet.data ppdet.engine ppdet.metrics paddleseg.datasets paddleseg.transforms "
    "paddleclas.ppcls.utils.save_load"
)


class StandInFinder:
    """Answers the import of an unneeded library, or of anything in it, with a mock."""

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        unneeded = any(f"{name}.".startswith(f"{each}.") for each in UNNEEDED.split())
        loader: Any = self
        return ModuleSpec(name, loader, is_package=True) if unneeded else None

    def create_module(self, spec: ModuleSpec) -> Any:
        return MagicMock(name=spec.name, __path__=[], __spec__=spec)

    def exec_module(self, module: ModuleType) -> None:
        pass


def import_alone(name: str) -> Any:
    """Imports a module without running the packages around it, which import the whole toolkit."""
    if not any(isinstance(finder, StandInFinder) for finder in sys.meta_path):
        sys.meta_path.insert(0, StandInFinder())
    parts = name.split(".")
    if parts[0] not in sys.modules:
        mend(parts[0])
    for package in (".".join(parts[:depth]) for depth in range(1, len(parts))):
        if package not in sys.modules and (spec := importlib.util.find_spec(package)):
            sys.modules[package] = importlib.util.module_from_spec(spec)
    return importlib.import_module(name)
