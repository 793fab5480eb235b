// Decodes PNG and JPEG files as a browser would, and prepares them by a model's recipe.
import readExif from 'exif-reader';
import { decode as decodeJpeg } from 'jpeg-js';
import { PNG } from 'pngjs';
import { UsageError, messageOf } from '../common/errors.js';
import { type Pixels, prepareInput } from '../run/tasks/index.js';
import { LazySample } from '../input/sample.js';
import type { InspectResult } from '../types.js';

const MOST_MEGAPIXELS = 64;

function pngPixels(bytes: Buffer): Pixels {
  const [width, height] = [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
  if (width * height > MOST_MEGAPIXELS * 1e6) throw new Error(`it has more than ${MOST_MEGAPIXELS} million pixels`);
  return PNG.sync.read(bytes);
}

/** From 1, which is upright, to 8. Browsers ignore Exif data that is damaged. */
function orientationIn(exif?: Uint8Array): number {
  try {
    return (exif && readExif(Buffer.from(exif.subarray(1))).Image?.Orientation) ?? 1;
  } catch {
    return 1;
  }
}

/** A camera stores its sensor's rows, and notes how it was held. */
function upright(stored: Pixels, orientation: number): Pixels {
  if (orientation < 2 || orientation > 8) return stored;
  const isTransposed = orientation >= 5;
  const mirrorsColumns = [2, 3, 7, 8].includes(orientation);
  const mirrorsRows = [3, 4, 6, 7].includes(orientation);
  const [width, height] = isTransposed ? [stored.height, stored.width] : [stored.width, stored.height];
  const data = new Uint8Array(4 * width * height);
  for (let row = 0; row < stored.height; row++) {
    for (let column = 0; column < stored.width; column++) {
      const x = mirrorsColumns ? stored.width - 1 - column : column;
      const y = mirrorsRows ? stored.height - 1 - row : row;
      const [from, to] = [4 * (row * stored.width + column), 4 * (isTransposed ? x * width + y : y * width + x)];
      for (let channel = 0; channel < 4; channel++) data[to + channel] = stored.data[from + channel]!;
    }
  }
  return { width, height, data };
}

function jpegPixels(bytes: Buffer): Pixels {
  const limits = { maxResolutionInMP: MOST_MEGAPIXELS, maxMemoryUsageInMB: 2048 };
  const picture: Pixels & { exifBuffer?: Uint8Array } = decodeJpeg(bytes, { useTArray: true, ...limits });
  return upright(picture, orientationIn(picture.exifBuffer));
}

export function pictureAsSample(path: string, bytes: Buffer, { inputs, recipe }: InspectResult): LazySample {
  try {
    const { shape, data } = prepareInput(bytes[0] === 0xff ? jpegPixels(bytes) : pngPixels(bytes), inputs, recipe);
    return new LazySample({ length: data.length, shape: [...shape] }, () => Float32Array.from(data));
  } catch (cause) {
    throw new UsageError(`The picture ${path} cannot be the sample: ${messageOf(cause)}`);
  }
}
