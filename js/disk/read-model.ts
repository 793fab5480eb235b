// A model on disk, as files that are read only when the core asks for them.
import { readdirSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { ARCHIVE_START_BYTES, archiveKindOf } from '../archives/kind.js';
import { ModelError, messageOf } from '../common/errors.js';
import { Source, type SourceFile } from '../input/source.js';
import type { ModelInput } from '../types.js';
import { firstBytesOf, readStart, sizeOfFile } from './contents.js';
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

/** The core can ask only for files in the model's folder, and for `paramsPath`. */
function modelInFolder(path: string, paramsPath?: string): ModelOnDisk {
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
}

async function modelInArchive(path: string): Promise<ModelOnDisk> {
  const { Unpacker } = await import('../archives/unpacker.js');
  const entries = await new Unpacker().unpack(path, statSync(path).size, () => readFile(path));
  const input = { files: Object.fromEntries(entries) };
  return { input, folder: dirname(path), pathsRead: new Set([path]), chunkNames: [] };
}

/** `path` is a model's folder, its own file, or an archive that holds it. */
export async function readModel(path: string, paramsPath?: string): Promise<ModelOnDisk> {
  try {
    const isArchive = archiveKindOf(firstBytesOf(path, ARCHIVE_START_BYTES)) !== undefined;
    return isArchive ? await modelInArchive(path) : modelInFolder(path, paramsPath);
  } catch (cause) {
    if (cause instanceof ModelError) throw cause;
    const missing = (cause as NodeJS.ErrnoException).code === 'ENOENT';
    const message = `${path}: ${missing ? 'there is no such file or folder' : messageOf(cause)}`;
    throw new ModelError([
      { id: missing ? 'missing-file' : 'unreadable-file', severity: 'error', message, file: path },
    ]);
  }
}
