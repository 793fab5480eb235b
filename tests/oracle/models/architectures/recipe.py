"""What it takes to export one architecture."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Recipe:
    family: str
    build: Callable[[], Any]
    height: int = 64
    width: int = 64
    channels: int = 3
    open_batch: bool = True
    open_size: bool = True
    # Inputs after the image, each with two values for a picture: "im_shape" and "scale_factor".
    further_inputs: tuple[str, ...] = ()
    # Whether the usual weights make the answer jump, so that gentler ones are needed.
    is_chaotic: bool = False
    # Whether a smaller variant of the same family is in the catalog.
    is_larger_variant: bool = False
