"""Imports model definitions from the toolkits, without the libraries that they need for training and for data."""

import sys
from typing import Any

from models.architectures.mending import mend
from stand_ins import import_without

UNNEEDED = (
    "cv2 filelock matplotlib mpl_toolkits pandas pkg_resources prettytable pycocotools requests scipy sklearn tqdm "
    "visualdl ppdet.data ppdet.engine ppdet.metrics paddleseg.datasets paddleseg.transforms "
    "paddleclas.ppcls.utils.save_load"
)


def import_alone(name: str) -> Any:
    toolkit = name.split(".")[0]
    if toolkit not in sys.modules:
        mend(toolkit)
    return import_without(UNNEEDED, name)
