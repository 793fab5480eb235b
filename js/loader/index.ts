// `paddlejs-opt/loader`. It ships to every page, so it must stay under 6 KB gzipped.
import { viewOf } from '../common/value-kinds.js';
import { type LoadOptions, type ModelLocation, downloadModel } from './download.js';
import { type LoadedModel, type ModelJson, runnerOptionsOf } from './expand.js';
import { checkChunks, hashesOf } from './hashes.js';

export type { LoadOptions, LoadedModel };

/** Downloads a Paddle.js model of any precision, given the URL of its JSON or its folder, or a `?paddlejs` import. */
export async function loadModel(source: ModelLocation, options: LoadOptions = {}): Promise<LoadedModel> {
  return runnerOptionsOf(await downloadModel(source, options));
}

/** For a model that is already in memory: its parsed `model.json`, and its chunks in order. */
export function expandModel(json: object, chunks: readonly (Uint8Array | ArrayBuffer)[]): LoadedModel {
  const stored = { json: json as ModelJson, chunks: chunks.map(viewOf) };
  // If the caller has joined the chunks, there is no telling where each one ended.
  if (hashesOf(stored.json)?.length === chunks.length) checkChunks(stored.json, stored.chunks);
  return runnerOptionsOf(stored);
}
