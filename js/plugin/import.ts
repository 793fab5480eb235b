// What a `?paddlejs` import asks for.
import { dirname, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { OPTION_FLAGS, flagOf, optionsOf } from '../cli/option-flags.js';
import { UsageError, orUsageError } from '../errors.js';
import { hintFor } from '../remedies.js';
import type { Diagnostic, OptimizeOptions } from '../types.js';
import { isListOf, isRecord } from '../value-kinds.js';

const MODEL_OPTIONS = [
  'inputShape',
  'inputValues',
  'outputs',
  'allowOp',
  'disable',
  'verify',
  'chunkSize',
  'precision',
  'maxError',
] as const;

export interface ModelOptions extends Pick<OptimizeOptions, (typeof MODEL_OPTIONS)[number]> {
  /** The path of a real input, a `.npy` or raw float32 file, or the paths of several. */
  sample?: string | readonly string[];
}

export interface ModelImport {
  path: string;
  options: Omit<ModelOptions, 'sample'>;
  samplePaths: string[];
}

/** The model options hold for every import, unless its query overrides them. */
export interface PluginOptions extends ModelOptions {
  /** Where optimized models are kept between builds. Default: `node_modules/.cache/paddlejs-opt`. */
  cacheDir?: string;
  /** The URL of the output folder, in place of the bundler's own idea of it. */
  publicPath?: string;
}

export const MODEL_IMPORT = /\?(?:.*&)?paddlejs(?:=?&|=?$)/;

function refuseUnknown(names: string[], known: string[], owner: string): void {
  const unknown = names.find((name) => !known.map(flagOf).includes(flagOf(name)));
  if (unknown) throw new UsageError(`${owner} has no option "${unknown}". It has: ${known.join(', ')}.`);
}

export function checkPluginOptions(options: PluginOptions): void {
  if (!isRecord(options)) throw new UsageError("The plugin's options must be an object.");
  refuseUnknown(Object.keys(options), [...MODEL_OPTIONS, 'sample', 'cacheDir', 'publicPath'], 'The plugin');
  const isText = (value: unknown) => typeof value === 'string';
  for (const name of ['sample', 'cacheDir', 'publicPath']) {
    const value = options[name] ?? '';
    const isAccepted = isText(value) || (name === 'sample' && isListOf(value, isText));
    if (!isAccepted) throw new UsageError(`${name} must be a string.`);
  }
}

/** Words the remedies as parts of an import's query, and leaves out those that an import cannot ask for. */
export function withQueryHint(diagnostic: Diagnostic): Diagnostic {
  const asQuery = (option: string, value: string) =>
    MODEL_OPTIONS.some((known) => known === option) ? `&${option}${value && `=${value}`}` : undefined;
  return { ...diagnostic, hint: hintFor(diagnostic, asQuery) };
}

export function splitQuery(id: string): [path: string, query: string] {
  const start = id.lastIndexOf('?');
  return [id.slice(0, start), id.slice(start + 1)];
}

/** `id` is the model's absolute path and the query. The query's samples are found from the model's folder. */
export function parseImport(id: string, { sample, ...defaults }: ModelOptions): ModelImport {
  const [path, query] = splitQuery(id);
  const entries = [...new URLSearchParams(query)].filter(([name]) => name !== 'paddlejs');
  const names = entries.map(([name]) => name);
  refuseUnknown(names, [...MODEL_OPTIONS, 'sample'], 'A ?paddlejs import');
  const args = entries.map(([name, value]) => flagOf(name) + (/^(true)?$/.test(value) ? '' : `=${value}`));
  const { values: flags } = orUsageError(() => parseArgs({ args, options: OPTION_FLAGS }));
  const samplePaths =
    flags.sample?.map((name) => resolve(dirname(path), name)) ?? [sample || []].flat().map((name) => resolve(name));
  return { path, options: { ...defaults, ...optionsOf(flags) }, samplePaths };
}
