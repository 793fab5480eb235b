// A model on disk, as files that are read only when the core asks for them.
import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ModelError, messageOf } from '../errors.js';
import { Source, type SourceFile } from '../source.js';
import type { ModelInput } from '../types.js';
import { readStart, sizeOfFile } from './contents.js';
import { nestedWeightNames } from './nested-weights.js';
import { withoutParentSteps } from './paths.js';

export interface ModelOnDisk {
  input: ModelInput;
  folder: string;
  /** The paths that the core has read so far. */
  pathsRead: Set<string>;
  /** The files of Paddle.js weights in the folder, in order, whether they are read or not. */
  chunkNames: string[];
}

const chunkNamesAmong = (names: string[]) =>
  names.filter((name) => /^chunk_\d+\.dat$/.test(name)).sort((a, b) => a.length - b.length || (a < b ? -1 : 1));

/** `path` is a model's folder or its own file. The core can ask only for files in that folder, and for `paramsPath`. */
export function openModel(path: string, paramsPath?: string): ModelOnDisk {
  try {
    const entry = statSync(path).isDirectory() ? undefined : basename(path);
    const folder = withoutParentSteps(entry ? dirname(path) : path);
    const pathsRead = new Set<string>();
    const files = new Map<string, SourceFile>();
    const offer = (name: string, file = join(folder, name)) => {
      const size = sizeOfFile(file);
      const copyStart = (target: Uint8Array) => {
        pathsRead.add(file);
        readStart(file, target);
      };
      if (size !== undefined) files.set(name, { size, copyStart });
    };

    const names = readdirSync(folder);
    for (const name of names) offer(name);
    const fileNames = [...files.keys()];
    const subfolders = names.filter((name) => !files.has(name));
    if (paramsPath) offer(paramsPath, paramsPath);
    else for (const name of nestedWeightNames(folder, subfolders, fileNames, entry)) offer(name);

    // The library takes a Source as it is; the public type leaves it out.
    const input = new Source(files, { entry, params: paramsPath }) as unknown as ModelInput;
    return { input, folder, pathsRead, chunkNames: chunkNamesAmong(fileNames) };
  } catch (cause) {
    const missing = (cause as NodeJS.ErrnoException).code === 'ENOENT';
    const message = `${path}: ${missing ? 'there is no such file or folder' : messageOf(cause)}`;
    throw new ModelError([
      { id: missing ? 'missing-file' : 'unreadable-file', severity: 'error', message, file: path },
    ]);
  }
}
