// Has Paddle answer for a model folder, and says how far that answer can be trusted.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { environmentFor, readJson, tryPython, withWeights } from './folders.js';

/** Writes the folder's expected.json, and compares it with `earlier`. Gives the reason if Paddle cannot run the model. */
export async function writeAnswer(folder, earlier) {
  const args = [folder, await withWeights(folder), ...(earlier && existsSync(earlier) ? [earlier] : [])];
  return tryPython(environmentFor(folder), 'models.answer', args).failure;
}

export function describeAnswer(folder) {
  const { tolerance, jump, dependence, other, outputs } = readJson(join(folder, 'expected.json'));
  const remarks = [outputs.map(({ kind, shape }) => `${kind}[${shape}]`).join(' ')];
  if (tolerance > 0.001) remarks.push(`JUMPS by ${jump}, so the tolerance is ${tolerance}`);
  if (dependence < 10 * tolerance) remarks.push(`WEAK: another input moves it by only ${dependence}`);
  if (other?.distance > tolerance) remarks.push(`DIFFERS from ${other.by} by ${other.distance}`);
  return remarks.join('; ');
}
