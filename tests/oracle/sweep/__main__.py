"""Writes the programs of one format into a folder, and lists those that Paddle rejects in rejected-FORMAT.json."""

import argparse
import gc
import json
import logging
import os
import re
import shutil
import signal
import traceback
import warnings
from pathlib import Path

import paddle

from sweep.export import export
from sweep.recipe import Recipe, all_recipes

SECONDS_A_PROGRAM = 30


def reason_of(error: Exception) -> str:
    # Paddle puts a traceback first, and the cause on a line such as "InvalidArgumentError: ..." or "(NotFound) ...".
    causes = re.findall(r"^\s*(?:\w+Error: |\(\w+\) ).*", str(error), re.MULTILINE)
    return " ".join((causes[-1] if causes else f"{type(error).__name__}: {error}").split())[:300]


def export_each(recipe: Recipe, file_format: str, folders: dict[int, Path]) -> None:
    # Paddle prints as it fails, and the reason is kept anyway.
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    for seed, folder in folders.items():
        folder.mkdir()
        signal.alarm(SECONDS_A_PROGRAM)
        try:
            export(recipe, file_format, seed, folder)
        except Exception as error:
            (folder / "reason").write_text(reason_of(error))


def export_recipe(recipe: Recipe, file_format: str, folders: dict[int, Path]) -> dict[str, str]:
    """Works in a child process, and starts another whenever Paddle crashes. Gives the reason for each rejection."""
    while remaining := {seed: folder for seed, folder in folders.items() if not folder.exists()}:
        if os.fork() == 0:
            export_each(recipe, file_format, remaining)
            os._exit(0)
        os.wait()
    rejected = {}
    for folder in folders.values():
        if not (folder / "case.json").exists():
            reason = folder / "reason"
            rejected[folder.name] = reason.read_text() if reason.exists() else "Paddle crashed or hung."
            shutil.rmtree(folder)
    return rejected


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("format", choices=["pdmodel", "pdmodel3", "pir"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="", help="a pattern that the names of the programs must match")
    args = parser.parse_args()

    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    paddle.enable_static()
    paddle.disable_signal_handler()
    # Paddle records the call stack of each op, which is slow and puts this machine's paths in the file.
    traceback.extract_stack = lambda f=None, limit=None: traceback.StackSummary()
    args.folder.mkdir(parents=True, exist_ok=True)
    for stale in args.folder.glob(f"*-{args.format}-*"):
        if re.search(args.only, stale.name):
            shutil.rmtree(stale)

    recipes = all_recipes()
    # A child's collector would otherwise copy every page of the parent.
    gc.freeze()
    total, rejected = 0, {}
    for recipe in recipes:
        names = {seed: f"{recipe.name}-{args.format}-{seed}" for seed in range(recipe.seeds)}
        folders = {seed: args.folder / name for seed, name in names.items() if re.search(args.only, name)}
        if args.format in recipe.formats:
            total += len(folders)
            rejected.update(export_recipe(recipe, args.format, folders))

    record = args.folder / f"rejected-{args.format}.json"
    earlier = json.loads(record.read_text()) if record.exists() else {}
    untouched = {name: reason for name, reason in earlier.items() if not re.search(args.only, name)}
    record.write_text(json.dumps(untouched | rejected, indent=1))
    print(f"{args.format}: {total - len(rejected)} programs. Paddle rejects {len(rejected)} more; see {record}")


main()
