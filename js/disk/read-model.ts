// A model on disk, as files that are read only when the core asks for them.
import { closeSync, openSync, readSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ModelError, messageOf } from '../errors.js';
import { Source, type SourceFile } from '../source.js';
import type { ModelInput } from '../types.js';

export interface ModelOnDisk {
  input: ModelInput;
  folder: string;
  /** The paths that the core has read so far. */
  pathsRead: Set<string>;
}

function readStart(path: string, target: Uint8Array): void {
  const descriptor = openSync(path, 'r');
  try {
    for (let filled = 0; filled < target.length;) {
      const count = readSync(descriptor, target, filled, target.length - filled, filled);
      if (count === 0) throw new Error('the file shrank while it was read');
      filled += count;
    }
  } finally {
    closeSync(descriptor);
  }
}

// Where each tensor has a file, a tensor named "conv1/weights" lies in a folder. One with a model of its own is not that.
function namesIn(folder: string): string[] {
  const nested = (path: string): string[] => {
    const entries = readdirSync(join(folder, path), { withFileTypes: true });
    if (path && entries.some(({ name }) => /^(__model__|model\.json)$|\.pdmodel$/.test(name))) return [];
    return entries.flatMap((entry) => (entry.isDirectory() ? nested(`${path}${entry.name}/`) : path + entry.name));
  };
  const names = readdirSync(folder);
  return names.includes('__model__') && !names.includes('__params__') && !names.includes('params') ? nested('') : names;
}

/** `path` is a model's folder or its own file. The core can ask only for files in that folder, and for `paramsPath`. */
export function openModel(path: string, paramsPath?: string): ModelOnDisk {
  try {
    const entry = statSync(path).isDirectory() ? undefined : basename(path);
    const folder = entry ? dirname(path) : path;
    const pathsRead = new Set<string>();
    const files = new Map<string, SourceFile>();
    const offer = (name: string, file: string) => {
      const stats = statSync(file, { throwIfNoEntry: false });
      const copyStart = (target: Uint8Array) => {
        pathsRead.add(file);
        readStart(file, target);
      };
      if (stats?.isFile()) files.set(name, { size: stats.size, copyStart });
    };
    for (const name of namesIn(folder)) offer(name, join(folder, name));
    if (paramsPath) offer(paramsPath, paramsPath);
    // The library takes a Source as it is; the public type leaves it out.
    return { input: new Source(files, { entry, params: paramsPath }) as unknown as ModelInput, folder, pathsRead };
  } catch (cause) {
    const missing = (cause as NodeJS.ErrnoException).code === 'ENOENT';
    const message = `${path}: ${missing ? 'there is no such file or folder' : messageOf(cause)}`;
    throw new ModelError([
      { id: missing ? 'missing-file' : 'unreadable-file', severity: 'error', message, file: path },
    ]);
  }
}
