// The library's options as text: the command line's flags, which also serve as the query of a `?paddlejs` import.
import type { parseArgs } from 'node:util';
import { UsageError } from '../common/errors.js';
import type { OptimizeOptions } from '../types.js';

export { flagOf } from '../library/remedies.js';

export const OPTION_FLAGS = {
  'input-shape': { type: 'string', multiple: true },
  'input-value': { type: 'string', multiple: true },
  outputs: { type: 'string', multiple: true },
  task: { type: 'string' },
  labels: { type: 'string' },
  'graph-only': { type: 'boolean' },
  disable: { type: 'string', multiple: true },
  verify: { type: 'boolean' },
  'cpu-fallback': { type: 'boolean' },
  sample: { type: 'string', multiple: true },
  'allow-op': { type: 'string', multiple: true },
  'old-runtime': { type: 'boolean' },
  'chunk-size': { type: 'string' },
  opset: { type: 'string' },
  target: { type: 'string' },
  precision: { type: 'string' },
  'max-error': { type: 'string' },
} as const;

type Flags = ReturnType<typeof parseArgs<{ options: typeof OPTION_FLAGS }>>['values'];

const listOf = (words?: string[]) => words?.flatMap((word) => word.split(',')).filter(Boolean);
const toNumber = (word: string) => Number(word.trim() || NaN);
const numberOf = (word?: string) => (word === undefined ? undefined : toNumber(word));

function shapesOf(words?: string[]): OptimizeOptions['inputShape'] {
  const entries = words?.map((word): [string, number[]] => {
    const colon = word.lastIndexOf(':');
    const sizes = word.slice(colon + 1).replace(/^\[|\]$/g, '');
    return [word.slice(0, Math.max(colon, 0)), sizes.split(/[,x]/).map(Number)];
  });
  return entries && Object.fromEntries(entries);
}

function valuesOf(words?: string[]): OptimizeOptions['inputValues'] {
  const entries = words?.map((word): [string, number[]] => {
    const equals = word.lastIndexOf('='); // A name may hold one too.
    if (equals < 1) throw new UsageError(`--input-value must be NAME=V,..., not "${word}".`);
    const values = word.slice(equals + 1).replace(/^\[|\]$/g, '');
    return [word.slice(0, equals), values.split(',').map(toNumber)];
  });
  return entries && Object.fromEntries(entries);
}

/** All but the samples and the labels, whose paths mean something else to each caller. The library checks the values. */
export function optionsOf(flags: Flags): OptimizeOptions {
  const all = {
    inputShape: shapesOf(flags['input-shape']),
    inputValues: valuesOf(flags['input-value']),
    outputs: listOf(flags.outputs),
    task: flags.task,
    graphOnly: flags['graph-only'],
    disable: listOf(flags.disable),
    verify: flags.verify,
    cpuFallback: flags['cpu-fallback'],
    allowOp: listOf(flags['allow-op']),
    oldRuntime: flags['old-runtime'],
    chunkSize: numberOf(flags['chunk-size']),
    opset: numberOf(flags.opset),
    target: flags.target,
    precision: flags.precision,
    maxError: numberOf(flags['max-error']),
  };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
}
