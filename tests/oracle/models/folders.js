// Where the models live, and how one of them is handed to Paddle.
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { pythonOf, pythonVariables } from '../../../scripts/oracle/python.js';
import { root, stop } from '../../../scripts/shell.js';
import { cache, cached } from '../../../scripts/toolchain.js';

export const shared = join(root, '../shared');
export const zoo = join(shared, 'zoo');
export const exportedArchitectures = join(cache, 'architectures');

export const readJson = (path) => JSON.parse(fs.readFileSync(path, 'utf8'));
export const referee = (file) => import(pathToFileURL(join(shared, 'referee', file)));
export const environmentFor = (folder) => (fs.existsSync(join(folder, 'model.json')) ? 'paddle3' : 'paddle2');

/** The model folders in `parent`: those that are named, or else all. */
export function modelsIn(parent, names = []) {
  if (!fs.existsSync(parent)) stop(`${parent} is missing. See docs/dev/oracle-models.md.`);
  const all = fs.readdirSync(parent).filter((name) => fs.existsSync(join(parent, name, 'case.json')));
  const unknown = names.find((name) => !all.includes(name));
  if (unknown) stop(`${parent} has no model named ${unknown}.`);
  return (names.length > 0 ? names : all).map((name) => join(parent, name));
}

/** A folder with the model and its weights. Those of a zoo model are made from their recipe, once. */
export async function withWeights(folder) {
  const recipe = join(folder, 'weights.json');
  if (!fs.existsSync(recipe)) return folder;
  const { makeWeights } = await referee('make-weights.mjs');
  fs.mkdirSync(join(cache, 'zoo-weights'), { recursive: true });
  return cached(`zoo-weights/${basename(folder)}`, fs.readFileSync(recipe, 'utf8'), (out) => makeWeights(folder, out));
}

/** Runs a module in a process of its own, as Paddle may abort. Gives what it printed, and why it failed if it did. */
export function tryPython(environment, module, args, variables = {}) {
  const { status, signal, stdout, stderr } = spawnSync(pythonOf(environment), ['-m', module, ...args], {
    env: { ...pythonVariables, ...variables },
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  if (status === 0) return { stdout };
  if (process.env.ORACLE_VERBOSE) console.error(stdout, stderr);
  const reason = `${stdout}\n${stderr}`.match(/^.*(Error|Exception|\[ERROR]).*$/gm)?.at(-1);
  return { stdout, failure: reason?.trim().slice(0, 300) ?? `it stopped with ${signal ?? status}` };
}

/** The copy has no answer, so that an old one never passes for Paddle's. */
export function copyModel(source, parent) {
  const copy = join(parent, basename(source));
  fs.rmSync(copy, { recursive: true, force: true });
  fs.mkdirSync(copy, { recursive: true });
  for (const name of fs.readdirSync(source).filter((each) => each !== 'expected.json')) {
    fs.writeFileSync(join(copy, name), fs.readFileSync(join(source, name)));
  }
  return copy;
}
