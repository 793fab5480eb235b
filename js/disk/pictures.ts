// Decodes PNG and JPEG files as a browser would, and prepares them by a model's recipe.
import readExif from 'exif-reader';
import { decode as decodeJpeg } from 'jpeg-js';
import { PNG } from 'pngjs';
import { UsageError, messageOf } from '../common/errors.js';
import { type Pixels, prepareInput } from '../run/tasks/index.js';
import { LazySample } from '../input/sample.js';
import type { InspectResult } from '../types.js';

const MOST_MEGAPIXELS = 64;
const START_OF_SCAN = 0xda;

/** From 1, which is upright, to 8. Browsers ignore Exif data that is damaged. */
function orientationIn(exif?: Uint8Array): number {
  try {
    return (exif && readExif(Buffer.from(exif)).Image?.Orientation) ?? 1;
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

/** Browsers stop at the last chunk, and heed only Exif data that comes before the pixels. */
function pngPixels(bytes: Buffer): Pixels {
  const [width, height] = [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
  if (width * height > MOST_MEGAPIXELS * 1e6) throw new Error(`it has more than ${MOST_MEGAPIXELS} million pixels`);
  let exif: Buffer | undefined;
  let [end, type, hasPixels] = [8, '', false];
  while (type !== 'IEND' && end + 8 <= bytes.length) {
    const [start, length] = [end + 8, bytes.readUInt32BE(end)];
    type = bytes.toString('latin1', end + 4, start);
    hasPixels ||= type === 'IDAT';
    if (type === 'eXIf' && !hasPixels) exif ??= bytes.subarray(start, start + length);
    end = start + length + 4; // After the checksum.
  }
  if (type !== 'IEND') throw new Error('it is cut short');
  return upright(PNG.sync.read(bytes.subarray(0, end)), orientationIn(exif));
}

/** The segments before a JPEG's pixels, each as the code of its marker and its content. */
function segmentsOf(bytes: Buffer): [code: number, content: Buffer][] {
  const segments: [number, Buffer][] = [];
  let at = 2;
  while (at + 4 <= bytes.length && bytes[at + 1] !== START_OF_SCAN) {
    const isMarker = bytes[at] === 0xff && bytes[at + 1] !== 0xff;
    const end = isMarker ? at + 2 + bytes.readUInt16BE(at + 2) : at + 1;
    if (isMarker) segments.push([bytes[at + 1]!, bytes.subarray(at + 4, end)]);
    at = end;
  }
  return segments;
}

function jpegPixels(bytes: Buffer): Pixels {
  const segments = segmentsOf(bytes);
  const marked = (code: number, name: string) =>
    segments.find(([own, content]) => own === code && content.toString('latin1', 0, name.length) === name)?.[1];
  const frame = segments.find(([code]) => code >= 0xc0 && code <= 0xc2)?.[1];
  const channelNames = String.fromCharCode(...[6, 9, 12].map((at) => frame?.[at] ?? 0));
  const adobe = marked(0xee, 'Adobe');
  // As libjpeg decides it. jpeg-js alone takes any three channels for brightness and chroma.
  const isRgb = !marked(0xe0, 'JFIF\0') && (adobe ? adobe[11] === 0 : channelNames === 'RGB');
  const limits = { maxResolutionInMP: MOST_MEGAPIXELS, maxMemoryUsageInMB: 2048 };
  const picture = decodeJpeg(bytes, { useTArray: true, ...limits, ...(isRgb && { colorTransform: false }) });
  return upright(picture, orientationIn(marked(0xe1, 'Exif\0')));
}

export function pictureAsSample(path: string, bytes: Buffer, { inputs, recipe }: InspectResult): LazySample {
  try {
    const { shape, data } = prepareInput(bytes[0] === 0xff ? jpegPixels(bytes) : pngPixels(bytes), inputs, recipe);
    return new LazySample({ length: data.length, shape: [...shape] }, () => Float32Array.from(data));
  } catch (cause) {
    throw new UsageError(`The picture ${path} cannot be the sample: ${messageOf(cause)}`);
  }
}
