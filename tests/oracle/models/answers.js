// Has Paddle answer for a model folder, and says how far that answer can be trusted.
import { join } from 'node:path';
import { environmentFor, readJson, tryPython, withWeights } from './folders.js';

/** Writes the folder's expected.json. Gives the reason if Paddle cannot run the model. */
export async function writeAnswer(folder) {
  return tryPython(environmentFor(folder), 'models.answer', [folder, await withWeights(folder)]).failure;
}

export function describeAnswer(folder) {
  const { tolerance, jump, dependence, outputs } = readJson(join(folder, 'expected.json'));
  const remarks = [outputs.map(({ kind, shape }) => `${kind}[${shape}]`).join(' ')];
  if (tolerance > 0.001) remarks.push(`JUMPS by ${jump}, so the tolerance is ${tolerance}`);
  if (dependence < 10 * tolerance) remarks.push(`WEAK: another input moves it by only ${dependence}`);
  return remarks.join('; ');
}
