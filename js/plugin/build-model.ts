// Optimizes the model behind one import, whatever the bundler.
import { readFileSync, readdirSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { readSamples } from '../cli/option-flags.js';
import { openModel } from '../disk/read-model.js';
import { ModelError, UsageError, optimize } from '../node.js';
import { coreOptions } from '../options.js';
import type { Diagnostic, PaddleJsModel } from '../types.js';
import { Cache, hashOf } from './cache.js';
import { type ModelOptions, parseImport } from './import.js';

export interface ModelAssets {
  /** A folder name that changes with the content. The files' own names are fixed by the runtime. */
  name: string;
  files: Record<string, Uint8Array>;
  feedShape: PaddleJsModel['feedShape'];
}

export interface BuiltModel {
  /** Missing if there is an error among the diagnostics. */
  assets?: ModelAssets;
  diagnostics: Diagnostic[];
  /** The files to watch. After an error, some may not exist. */
  sources: string[];
}

let ownHash: string | undefined;
const hashOfOptimizer = () =>
  (ownHash ??= hashOf(['core.wasm', '../package.json'].map((name) => readFileSync(new URL(name, import.meta.url)))));

/** A new file of weights can change what is read, though no file that was read has changed. */
const weightFilesIn = (folder: string) => readdirSync(folder).filter((name) => /^chunk_|params/.test(name));

function assetsOf(path: string, files: ModelAssets['files'], { feedShape }: PaddleJsModel): ModelAssets {
  const label = basename(dirname(path)).replace(/[^\w-]+/g, '_');
  return { name: `${label}-${hashOf(Object.values(files)).slice(0, 12)}`, files, feedShape };
}

function diagnosticsOf(cause: unknown): Diagnostic[] {
  if (cause instanceof ModelError) return cause.diagnostics;
  if (cause instanceof UsageError) return [{ id: 'wrong-option', severity: 'error', message: cause.message }];
  throw cause;
}

export async function buildModel(id: string, defaults: ModelOptions, cacheFolder: string): Promise<BuiltModel> {
  const cache = new Cache<BuiltModel>(cacheFolder);
  const named: string[] = [];
  let pathsRead = new Set<string>();
  const sources = () => [...new Set([...named, ...pathsRead])];
  try {
    const { path, options, samplePaths } = parseImport(id, defaults);
    named.push(path, ...samplePaths);
    coreOptions('optimize', options); // Before the cache is asked, as a Map and an empty object make the same key.
    const startedMs = Date.now();
    const onDisk = openModel(path);
    pathsRead = onDisk.pathsRead;
    const key = hashOf([
      hashOfOptimizer(),
      path,
      JSON.stringify([options, samplePaths]),
      ...weightFilesIn(onDisk.folder),
    ]);
    const cached = cache.get(key);
    if (cached) return cached;

    const sample = samplePaths.length > 0 ? readSamples(samplePaths) : undefined;
    const { model, files, report } = await optimize(onDisk.input, { ...options, sample });
    const built = { assets: assetsOf(path, files, model!), diagnostics: report.diagnostics, sources: sources() };
    cache.set(key, built, startedMs);
    return built;
  } catch (cause) {
    const diagnostics = diagnosticsOf(cause);
    for (const { file } of diagnostics) if (file && named[0]) named.push(resolve(dirname(named[0]), file));
    return { diagnostics, sources: sources() };
  }
}
