"""Writes a model's intermediate tensors, as Paddle computes them, to find the first op at which a conversion errs."""

import argparse
import json
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np

from models.inputs import Array, feeds_of
from models.programs import SavedProgram


def summary(tensor: Array) -> str:
    if tensor.size == 0:
        return "empty"
    first = " ".join(f"{float(each):.6g}" for each in tensor.ravel()[:4])
    return f"min {float(tensor.min()):.6g} max {float(tensor.max()):.6g} mean {tensor.mean():.6g} first {first}"


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("case", type=Path)
    parser.add_argument("model", type=Path)
    parser.add_argument("patterns", nargs="*", help="names of tensors or types of ops, with * and ?")
    parser.add_argument("--out", type=Path, help="a folder for the values, one file a tensor")
    parser.add_argument("--json", action="store_true", help="write JSON instead of .npy")
    options = parser.parse_intermixed_args()

    program = SavedProgram(options.model)
    chosen = {
        name: (kind, value)
        for name, (kind, value) in program.intermediates().items()
        if any(fnmatchcase(name, pattern) or fnmatchcase(kind, pattern) for pattern in options.patterns or ["*"])
    }
    if not chosen:
        parser.error("no tensor has such a name, and no op such a type")
    tensors = program.run(feeds_of(options.case), [value for _, value in chosen.values()])
    for (name, (kind, _)), tensor in zip(chosen.items(), tensors, strict=True):
        print(name, kind, f"{tensor.dtype}[{','.join(map(str, tensor.shape))}]", summary(tensor), sep="\t")
        if options.out:
            options.out.mkdir(parents=True, exist_ok=True)
            stem = options.out / name.replace("/", "%2F")
            if options.json:
                written = {"dtype": str(tensor.dtype), "shape": tensor.shape, "data": tensor.ravel().tolist()}
                Path(f"{stem}.json").write_text(json.dumps(written))
            else:
                np.save(f"{stem}.npy", tensor)


if __name__ == "__main__":
    main()
