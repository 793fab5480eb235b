// Output appears whole or not at all: it is written aside, and only then moved into place.
import * as fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { ModelError, UsageError, messageOf } from '../common/errors.js';
import { type Content, writeContent } from './contents.js';

export type Files = Record<string, Content>;

export interface Change {
  /** Files to move away, in this order: those that are replaced, and those that are no longer needed. */
  remove: string[];
  /** Files to move in, in this order. */
  write: Files;
}

/** A reason not to write, which the user can do something about. */
export class Obstacle extends Error {
  constructor(
    message: string,
    readonly hint: string,
  ) {
    super(message);
  }
}

/** Removes the folder only if it is empty, as another program may be using it. Returns whether it did. */
function removeIfEmpty(folder: string): boolean {
  try {
    fs.rmdirSync(folder);
    return true;
  } catch {
    return false;
  }
}

class Transaction {
  private readonly moves: [from: string, to: string][] = [];
  private readonly foldersTouched = new Set<string>();

  constructor(
    private readonly folder: string,
    private readonly staging: string,
  ) {}

  apply({ remove, write }: Change): void {
    Object.values(write).forEach((content, index) => writeContent(join(this.staging, `new-${index}`), content));
    for (const name of remove) this.move(join(this.folder, name), join(this.staging, 'old', name));
    Object.keys(write).forEach((name, index) => this.move(join(this.staging, `new-${index}`), join(this.folder, name)));
  }

  undo(): void {
    try {
      for (const [from, to] of [...this.moves].reverse()) fs.renameSync(to, from);
    } catch (cause) {
      throw new Obstacle(messageOf(cause), `The earlier files that are missing are in ${join(this.staging, 'old')}.`);
    }
  }

  /** Call this only after `apply` or `undo` has succeeded: until then, the staging folder holds the earlier files. */
  cleanUp(): void {
    fs.rmSync(this.staging, { recursive: true, force: true });
    for (const folder of this.foldersTouched) if (folder !== this.folder) removeIfEmpty(folder);
  }

  private move(from: string, to: string): void {
    this.foldersTouched.add(dirname(from)).add(dirname(to));
    fs.mkdirSync(dirname(to), { recursive: true });
    fs.renameSync(from, to);
    this.moves.push([from, to]);
  }
}

/** `plan` is asked once the folder exists and `makeStaging` has returned, so that it may rely on a lock. */
export function replaceFiles(path: string, makeStaging: (folder: string) => string, plan: () => Change): void {
  const folder = resolve(path);
  let firstCreated: string | undefined;
  try {
    firstCreated = fs.mkdirSync(folder, { recursive: true });
    const transaction = new Transaction(folder, makeStaging(folder));
    try {
      transaction.apply(plan());
    } catch (cause) {
      transaction.undo();
      transaction.cleanUp();
      throw cause;
    }
    transaction.cleanUp();
  } catch (cause) {
    let created = folder;
    while (firstCreated && removeIfEmpty(created) && created !== firstCreated) created = dirname(created);
    if (cause instanceof UsageError) throw cause;
    const message = `${path}: could not write the output: ${messageOf(cause)}`;
    const advice = cause instanceof Obstacle && { hint: cause.hint };
    throw new ModelError([{ id: 'unwritable-output', severity: 'error', message, ...advice, file: path }]);
  }
}
