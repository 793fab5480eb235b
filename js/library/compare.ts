// Has the core compare two answers, by the rule that `verify` uses.
import { UsageError } from '../common/errors.js';
import { isListOf, viewOf } from '../common/value-kinds.js';
import type { Job } from '../core/core.js';
import { Source, ownFile } from '../input/source.js';
import type { Difference, Feed } from '../types.js';

function isOutput(output: unknown): boolean {
  const { shape, data } = Object(output) as Partial<Feed>;
  return isListOf(shape, Number.isInteger) && (Array.isArray(data) || ArrayBuffer.isView(data));
}

export function comparisonOf(expected: readonly Feed[], actual: readonly Feed[]): Job {
  if (![expected, actual].every((answer) => isListOf(answer, isOutput))) {
    throw new UsageError('compare takes two arrays of outputs, each { shape, data }.');
  }
  const filesOf = (folder: string, outputs: readonly Feed[]) =>
    outputs.map(({ data }, index) => [`${folder}/${index}`, ownFile(viewOf(Float64Array.from(data, Number)))] as const);
  const shapesOf = (outputs: readonly Feed[]) => outputs.map(({ shape }) => ({ shape }));
  return {
    options: { command: 'compare', expected: shapesOf(expected), actual: shapesOf(actual) },
    source: new Source(new Map([...filesOf('expected', expected), ...filesOf('actual', actual)]), {}),
  };
}

/** JSON has no infinity, so the core writes the largest number. */
export const withInfinity = (difference: Difference): Difference =>
  difference.relative === Number.MAX_VALUE ? { absolute: Infinity, relative: Infinity } : difference;
