// A model on disk, as files that are read only when the core asks for them.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, join, relative, sep } from 'node:path';
import { ARCHIVE_START_BYTES, archiveKindOf } from '../archives/kind.js';
import { ModelError, messageOf } from '../common/errors.js';
import { Source, type SourceFile } from '../input/source.js';
import type { ModelInput } from '../types.js';
import { firstBytesOf, readPart, sizeOfFile } from './contents.js';
import { externalDataNames, nestedWeightNames } from './nested-weights.js';
import { withoutParentSteps } from './paths.js';

export interface ModelOnDisk {
  input: ModelInput;
  folder: string;
  /** The paths that the core has read so far. */
  pathsRead: Set<string>;
  /** The files of Paddle.js weights in the folder, in order, whether they are read or not. */
  chunkNames: string[];
  /** The archive that the model is in. */
  archive?: string;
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
    const copy = (start: number, target: Uint8Array) => {
      pathsRead.add(file);
      readPart(file, start, target);
    };
    // A recipe that is a broken link has to be reported, and read again once it is mended.
    if (size !== undefined || (/\.ya?ml$/i.test(name) && !existsSync(file))) files.set(name, { size: size ?? 0, copy });
  };

  const names = readdirSync(folder);
  for (const name of names) offer(name);
  const fileNames = [...files.keys()];
  const subfolders = names.filter((name) => !files.has(name));
  if (paramsPath) offer(paramsPath, paramsPath);
  else for (const name of nestedWeightNames(folder, subfolders, fileNames, entry)) offer(name);
  for (const name of externalDataNames(folder, subfolders, entry ? [entry] : fileNames)) offer(name);

  // The library takes a Source as it is; the public type leaves it out.
  const input = new Source(files, { entry, params: paramsPath }) as unknown as ModelInput;
  return { input, folder, pathsRead, chunkNames: chunkNamesAmong(fileNames) };
}

/** `inner` is the path of a model's folder or file within the archive, or empty. */
async function modelInArchive(archive: string, inner: string): Promise<ModelOnDisk> {
  const { Unpacker } = await import('../archives/unpacker.js');
  const entries = await new Unpacker().unpack(archive, statSync(archive).size, () => readFile(archive));
  const entry = entries.find(([name]) => name === inner)?.[0];
  const wanted = entries.filter(([name]) => entry !== undefined || !inner || name.startsWith(`${inner}/`));
  if (inner && wanted.length === 0) throw Object.assign(new Error(), { code: 'ENOENT' });
  const input = { files: Object.fromEntries(wanted), entry };
  return { input, folder: dirname(archive), pathsRead: new Set([archive]), chunkNames: [], archive };
}

/** The archive that the path names, or that it leads through as if it were a folder. */
export function archiveOn(path: string): string | undefined {
  let existing = path;
  while (!existsSync(existing) && existing !== dirname(existing)) existing = dirname(existing);
  try {
    return archiveKindOf(firstBytesOf(existing, ARCHIVE_START_BYTES)) && existing;
  } catch {
    return undefined; // It is reported once it is read as a model.
  }
}

/** `path` is a model's folder, its own file, or an archive that holds it. The first two may lie within an archive. */
export async function readModel(path: string, paramsPath?: string): Promise<ModelOnDisk> {
  try {
    const archive = archiveOn(path);
    if (archive === undefined) return modelInFolder(path, paramsPath);
    return await modelInArchive(archive, relative(archive, path).replaceAll(sep, '/'));
  } catch (cause) {
    if (cause instanceof ModelError) throw cause;
    const missing = (cause as NodeJS.ErrnoException).code === 'ENOENT';
    const message = `${path}: ${missing ? 'there is no such file or folder' : messageOf(cause)}`;
    throw new ModelError([
      { id: missing ? 'missing-file' : 'unreadable-file', severity: 'error', message, file: path },
    ]);
  }
}
