// Output appears whole or not at all: it is written aside, and only then moved into place.
import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ModelError, UsageError, messageOf } from '../errors.js';
import { isPartFile } from '../miniprogram/layout.js';
import type { ModelOnDisk } from './read-model.js';

const isChunk = (name: string) => /^chunk_\d+\.dat$/.test(name);

function weightFilesIn(folder: string): string[] {
  const names = fs.readdirSync(folder);
  const parts = names.map((name) => `${name}/data.js`).filter(isPartFile);
  return [...names.filter(isChunk), ...parts.filter((name) => fs.existsSync(join(folder, name)))];
}

function identityOf(path: string): string | undefined {
  try {
    const { dev, ino } = fs.statSync(path, { bigint: true });
    return `${dev}:${ino}`;
  } catch {
    return undefined;
  }
}

/** Compares the files themselves, so that no link or other spelling of a path gets past. */
function refuseToOverwrite(model: ModelOnDisk, paths: string[]): void {
  const inputs = new Set(Array.from(model.pathsRead, identityOf));
  const clash = paths.find((path) => fs.existsSync(path) && inputs.has(identityOf(path)));
  if (clash) throw new UsageError(`${clash} is part of the input, which is never overwritten. Choose another output.`);
}

// Each file that is in the way is moved aside first, so that a failure half way can be undone.
function swapIn(folder: string, staging: string, names: string[], stale: string[]): void {
  const undo: [string, string][] = [];
  const move = (from: string, to: string) => {
    fs.renameSync(from, to);
    undo.unshift([to, from]);
  };
  try {
    [...names, ...stale].forEach((name, index) => {
      const existing = fs.lstatSync(join(folder, name), { throwIfNoEntry: false });
      if (existing?.isDirectory()) throw new Error(`${name} is a folder`);
      if (existing) move(join(folder, name), join(staging, `old-${index}`));
    });
    names.forEach((name, index) => {
      fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
      move(join(staging, `new-${index}`), join(folder, name));
    });
  } catch (cause) {
    for (const [from, to] of undo) fs.renameSync(from, to);
    throw cause;
  }
}

function writeTogether(folder: string, files: Record<string, Uint8Array>, stale: () => string[]): void {
  // With a listener, a signal waits for this synchronous work to end.
  const holdBack = (signal: NodeJS.Signals) => process.kill(process.pid, signal);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.once(signal, holdBack);
  let created: string | undefined;
  let staging: string | undefined;
  try {
    created = fs.mkdirSync(folder, { recursive: true });
    const aside = (staging = fs.mkdtempSync(join(folder, '.paddlejs-opt-')));
    Object.values(files).forEach((bytes, index) => fs.writeFileSync(join(aside, `new-${index}`), bytes));
    swapIn(folder, aside, Object.keys(files), stale());
  } catch (cause) {
    if (created) fs.rmSync(created, { recursive: true, force: true });
    const message = `${folder}: could not write the output: ${messageOf(cause)}`;
    throw new ModelError([{ id: 'unwritable-output', severity: 'error', message, file: folder }]);
  } finally {
    if (staging) fs.rmSync(staging, { recursive: true, force: true });
  }
}

/** Chunks of an earlier model are removed, unless `keepChunks` says that the new JSON goes with them. */
export function writeFolder(
  folder: string,
  files: Record<string, Uint8Array>,
  model: ModelOnDisk,
  keepChunks: boolean,
): void {
  const stale = () => (keepChunks ? [] : weightFilesIn(folder).filter((name) => !(name in files)));
  if (identityOf(folder) === identityOf(model.folder) && fs.readdirSync(folder).some(isChunk)) {
    throw new UsageError(`${folder} holds the input, which is never overwritten. Choose another output.`);
  }
  refuseToOverwrite(
    model,
    Object.keys(files).map((name) => join(folder, name)),
  );
  writeTogether(folder, files, stale);
}

export function writeFile(path: string, bytes: Uint8Array, model: ModelOnDisk): void {
  refuseToOverwrite(model, [path]);
  writeTogether(dirname(path), { [basename(path)]: bytes }, () => []);
}
