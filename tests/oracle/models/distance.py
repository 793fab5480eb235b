"""How far one answer is from another, measured as shared/referee/zoo-answers.mjs measures it."""

import math

import numpy as np

from models.inputs import Array

# The share of class labels that may differ.
LABEL_SLACK = 0.01


def kind_of(output: Array) -> str:
    if output.dtype.kind != "f":
        return "labels"
    # A label, a score and a box.
    return "rows" if output.ndim == 2 and output.shape[1] == 6 and len(output) > 1 else "values"


def rows_distance(wanted: Array, found: Array) -> float:
    slack = len(wanted) // 50
    if abs(len(wanted) - len(found)) > slack or found.shape[1:] != wanted.shape[1:]:
        return math.inf
    largest = np.abs(wanted).max(axis=0)
    gaps = np.abs(wanted[:, None] - found[None]) / np.where(largest > 0, largest, 1)
    return float(np.sort(gaps.max(axis=2).min(axis=1))[-1 - slack])


def output_distance(wanted: Array, found: Array) -> float:
    kind = kind_of(wanted)
    if kind == "rows":
        return rows_distance(wanted, found)
    if wanted.size != found.size:
        return math.inf
    if kind == "labels":
        return math.inf if np.count_nonzero(wanted != found) > LABEL_SLACK * wanted.size else 0
    return float(np.abs(wanted - found).max(initial=0) / (np.abs(wanted).max(initial=0) or 1))


def distance(wanted: list[Array], found: list[Array]) -> float:
    """The least tolerance at which `found` passes for `wanted`. It is infinite if no tolerance would help."""
    return max(output_distance(*pair) for pair in zip(wanted, found, strict=True))
