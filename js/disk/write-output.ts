// Decides what an output may replace: never a file of the input, and never one that is someone else's.
import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UsageError } from '../common/errors.js';
import { bytesOf, holdsBytes, sizeOfFile } from './contents.js';
import { earlierModelIn, isEntryFile } from './earlier-model.js';
import { weightsForGraph } from './graph-only.js';
import { identityOf, withoutParentSteps } from './paths.js';
import type { ModelOnDisk } from './read-model.js';
import { type Change, type Files, Obstacle, replaceFiles } from './replace-files.js';
import { exclusiveStaging, sharedStaging } from './staging.js';

/** What an output was made from. */
export interface Origin {
  model?: ModelOnDisk;
  samplePaths?: string[];
}

const statsOf = (path: string) => lstatSync(path, { throwIfNoEntry: false });

/** Compares the files themselves, so that no link or other spelling of a path gets past. */
function refuseToTouchInput(paths: string[], { model, samplePaths = [] }: Origin): void {
  const chunkPaths = model?.chunkNames.map((name) => join(model.folder, name)) ?? [];
  const inputs = new Set([...(model?.pathsRead ?? []), ...chunkPaths, ...samplePaths].map(identityOf));
  inputs.delete(undefined);
  const clash = paths.find((path) => inputs.has(identityOf(path)));
  if (clash) throw new UsageError(`${clash} is part of the input, which is never overwritten. Choose another output.`);
}

const inTheWay = (name: string) =>
  new Obstacle(`${name} is in the way, and is no part of an earlier output`, 'Remove it, or choose another output.');

/** Besides what `isEarlier` accepts, a file may be replaced if it is empty or has the new content: nothing is lost. */
function changeOf(
  folder: string,
  write: Files,
  stale: string[],
  isEarlier: (name: string) => boolean,
  origin: Origin,
): Change {
  const blocked = Object.keys(write).find((name) => {
    const subfolder = dirname(name);
    return subfolder !== '.' && statsOf(join(folder, subfolder))?.isDirectory() === false;
  });
  if (blocked) throw inTheWay(dirname(blocked));

  const replaced = Object.keys(write).filter((name) => statsOf(join(folder, name)));
  const remove = [...stale, ...replaced];
  refuseToTouchInput(
    remove.map((name) => join(folder, name)),
    origin,
  );
  const foreign = replaced.find((name) => {
    const path = join(folder, name);
    return sizeOfFile(path) !== 0 && !holdsBytes(path, write[name]!) && !isEarlier(name);
  });
  if (foreign) throw inTheWay(foreign);
  return { remove, write };
}

/** The entry file is removed last and written first, so that a killed run leaves no unlisted weights. */
function inSafeOrder({ remove, write }: Change): Change {
  const entryFirst = (a: string, b: string) => Number(isEntryFile(b)) - Number(isEntryFile(a));
  return {
    remove: [...remove].sort(entryFirst).reverse(),
    write: Object.fromEntries(Object.entries(write).sort(([a], [b]) => entryFirst(a, b))),
  };
}

/** Puts a model in the place of the one in the folder. `isGraphOnly` says that it goes with the input's chunks. */
export function writeModel(path: string, files: Files, origin: Origin = {}, isGraphOnly = false): void {
  const folder = withoutParentSteps(path);
  const { model } = origin;
  if (model?.chunkNames.length && identityOf(folder) === identityOf(model.folder)) {
    throw new UsageError(`${path} holds the input, which is never overwritten. Choose another output.`);
  }
  replaceFiles(folder, exclusiveStaging, () => {
    const earlier = earlierModelIn(folder, model);
    const graph = isGraphOnly ? files['model.json'] : undefined;
    const weights = graph && model ? weightsForGraph(bytesOf(graph), folder, earlier, model) : undefined;
    const write = { ...files, ...weights?.copies };
    const stale = [...earlier].filter((name) => !(name in write) && !weights?.kept.includes(name));
    return inSafeOrder(changeOf(folder, write, stale, (name) => earlier.has(name), origin));
  });
}

/** Writes files that each stand alone. `isEarlier` tells whether the file at a path is an earlier output. */
export function writeFiles(folder: string, files: Files, isEarlier: (path: string) => boolean, origin: Origin): void {
  const place = withoutParentSteps(folder);
  replaceFiles(place, sharedStaging, () => changeOf(place, files, [], (name) => isEarlier(join(place, name)), origin));
}
