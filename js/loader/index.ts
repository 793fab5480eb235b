// `paddlejs-opt/loader`. It ships to every page, so it must stay under 2 KB gzipped.
import { type LoadOptions, type ModelLocation, downloadModel } from './download.js';
import { type LoadedModel, expandModel } from './expand.js';

export { type LoadOptions, type LoadedModel, expandModel };

/** Downloads a Paddle.js model of any precision, given the URL of its JSON or its folder, or a `?paddlejs` import. */
export async function loadModel(source: ModelLocation, options: LoadOptions = {}): Promise<LoadedModel> {
  const { json, chunks } = await downloadModel(source, options);
  return expandModel(json, chunks);
}
