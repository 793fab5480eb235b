import { allOrAbort } from '../../common/abort.js';
import { UsageError } from '../../common/errors.js';
import type { Backend } from '../backend.js';
import type { Picture } from '../image/pixels.js';
import { lifetimeOf } from '../lifetime.js';
import { type BackendOptions, openBackend, refuseUnknownOptions } from '../open-backend.js';
import type { ModelSource } from '../sources.js';
import { type OcrModels, createReader } from './read.js';
import { type OcrOptions, type ReadSettings, SETTINGS, checkSettings } from './settings.js';
import type { TextLine } from './words.js';

export interface Ocr {
  /** The picture's lines of text, in reading order. `settings` take the place of those of `openOcr`. */
  read(picture: Picture, settings?: ReadSettings): Promise<TextLine[]>;
  /** Frees the models, once the pictures that were already given have been read. */
  dispose(): Promise<void>;
}

/** Its place among the models. Only the best class of each of its steps is read. */
const RECOGNIZER = 1;

/** Opens the models side by side, with one progress for all. If any fails, the others are stopped and freed. */
async function openAll(sources: ModelSource[], options: BackendOptions): Promise<Backend[]> {
  const progress = sources.map(() => ({ loaded: 0, total: 0 }));
  const sum = (key: 'loaded' | 'total') => progress.reduce((total, each) => total + each[key], 0);
  const open = (source: ModelSource, index: number, signal?: AbortSignal) =>
    openBackend(
      source,
      {
        ...options,
        signal,
        onProgress(own) {
          progress[index] = own;
          options.onProgress?.({ loaded: sum('loaded'), total: sum('total') });
        },
      },
      index === RECOGNIZER,
    );
  let openings: Promise<Backend>[] = [];
  try {
    return await allOrAbort(options.signal, (signal) => (openings = sources.map((each, i) => open(each, i, signal))));
  } catch (cause) {
    // Not waited for: a download that cannot be aborted may never end.
    for (const opening of openings) opening.then((backend) => backend.dispose()).catch(() => {});
    throw cause;
  }
}

/** Loads PP-OCR's models. They need no recipe, except that the recognizer's characters must come from somewhere. */
export async function openOcr(
  models: OcrModels<ModelSource>,
  options: Omit<BackendOptions, 'inputShape'> & OcrOptions = {},
): Promise<Ocr> {
  if (!models?.detector || !models.recognizer) throw new UsageError('openOcr needs { detector, recognizer }.');
  refuseUnknownOptions(options, ['labels', ...SETTINGS]);
  checkSettings(options);
  const backends = await openAll(
    [models.detector, models.recognizer, ...(models.classifier ? [models.classifier] : [])],
    options,
  );
  const [detector, recognizer, classifier] = backends as [Backend, Backend, Backend?];
  const free = () => Promise.all(backends.map((each) => each.dispose()));
  const { during, dispose } = lifetimeOf(free, 'These models have been disposed of.');
  try {
    const reader = createReader({ detector, recognizer, classifier }, options);
    return { read: (picture, settings) => during(() => reader(picture, settings)), dispose };
  } catch (cause) {
    await dispose();
    throw cause;
  }
}
