import { UsageError } from '../../common/errors.js';
import type { Backend } from '../backend.js';
import type { Picture } from '../image/pixels.js';
import { type BackendOptions, openBackend, refuseUnknownOptions } from '../open-backend.js';
import type { ModelSource } from '../sources.js';
import { type OcrModels, type OcrOptions, type TextLine, createReader } from './read.js';

export interface Ocr {
  /** The picture's lines of text, in reading order. */
  read(picture: Picture): Promise<TextLine[]>;
  /** Frees the models, once the pictures that were already given have been read. */
  dispose(): Promise<void>;
}

/** Opens the models side by side, with one progress for all. If any fails, the others are freed. */
async function openAll(sources: ModelSource[], options: BackendOptions): Promise<Backend[]> {
  const progress = sources.map(() => ({ loaded: 0, total: 0 }));
  const sum = (key: 'loaded' | 'total') => progress.reduce((total, each) => total + each[key], 0);
  const openings = sources.map((source, index) =>
    openBackend(source, {
      ...options,
      onProgress(own) {
        progress[index] = own;
        options.onProgress?.({ loaded: sum('loaded'), total: sum('total') });
      },
    }),
  );
  return Promise.all(openings).catch(async (cause: unknown) => {
    await Promise.allSettled(openings.map(async (opening) => (await opening).dispose()));
    throw cause;
  });
}

/** Loads PP-OCR's models. They need no recipe, except that the recognizer's characters must come from somewhere. */
export async function openOcr(
  models: OcrModels<ModelSource>,
  options: Omit<BackendOptions, 'inputShape'> & OcrOptions = {},
): Promise<Ocr> {
  if (!models?.detector || !models.recognizer) throw new UsageError('openOcr needs { detector, recognizer }.');
  refuseUnknownOptions(options, ['labels', 'threshold']);
  const backends = await openAll(
    [models.detector, models.recognizer, ...(models.classifier ? [models.classifier] : [])],
    options,
  );
  const [detector, recognizer, classifier] = backends as [Backend, Backend, Backend?];
  // A reading is many calls to the models, so their own queues cannot tell when it has ended.
  let readings: Promise<unknown> = Promise.resolve();
  let disposal: Promise<void> | undefined;
  const dispose = () =>
    (disposal ??= readings.then(async () => void (await Promise.all(backends.map((each) => each.dispose())))));
  try {
    const reader = createReader({ detector, recognizer, classifier }, options);
    return {
      async read(picture) {
        if (disposal) throw new UsageError('These models have been disposed of.');
        const reading = reader(picture);
        readings = Promise.allSettled([readings, reading]).then(() => {});
        return reading;
      },
      dispose,
    };
  } catch (cause) {
    await dispose();
    throw cause;
  }
}
