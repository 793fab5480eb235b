// Reads the caller's picture, in any of its forms.
import { UsageError } from '../../common/errors.js';
import { kindOf } from '../../common/value-kinds.js';
import type { Size } from '../../recipe/types.js';
import { type Tile, tilesOf } from './canvas.js';
import type { Image } from './image.js';
import { atFullSize, isLoading, onceLoaded } from './loading.js';

/** Bytes row by row, as in `ImageData`: four for each pixel, or three without alpha, or one for gray. */
export interface Pixels<Data = ArrayLike<number>> extends Size {
  data: Data;
}

export type Picture = CanvasImageSource | Pixels;

/** Half floats run from 0 to 1, as they do in an `ImageData`. Any other list must hold what bytes could. */
function bytesOf(data: ArrayLike<number>): ArrayLike<number> {
  const kind = kindOf(data);
  if (kind === 'Uint8ClampedArray' || kind === 'Uint8Array') return data;
  if (kind === 'Float16Array') return new Uint8ClampedArray(data.length).map((_, i) => data[i]! * 255);
  let [largest, hasFractions] = [0, false];
  for (let i = 0; i < data.length; i++) {
    largest = data[i]! >= 0 ? Math.max(largest, data[i]!) : Infinity;
    hasFractions ||= data[i]! % 1 > 0;
  }
  if (largest > 255 || (hasFractions && largest <= 1)) {
    throw new UsageError("A picture's data must be bytes, from 0 to 255.");
  }
  return data;
}

function wholeOf({ width, height, data }: Pixels): Size & { tiles: Tile[] } {
  const isSide = (side: number) => Number.isInteger(side) && side > 0;
  if (!isSide(width) || !isSide(height) || ![1, 3, 4].includes(data.length / (width * height))) {
    throw new UsageError(`A picture of ${width} by ${height} cannot have ${data.length} bytes of data.`);
  }
  return { width, height, tiles: [{ left: 0, top: 0, width, height, data: bytesOf(data) }] };
}

function paste({ width: stride, planes }: Image, { left, top, width, height, data }: Tile): void {
  const step = data.length / (width * height);
  planes.forEach((plane, channel) => {
    for (let y = 0, at = 0; y < height; y++) {
      for (let i = (top + y) * stride + left, end = i + width; i < end; i++, at += step) {
        const value = data[at + (channel % step)]!;
        const alpha = step === 4 ? data[at + 3]! : 255;
        plane[i] = alpha === 255 ? value : 255 - ((255 - value) * alpha) / 255;
      }
    }
  });
}

/** An `ImageData` in another color space goes through a canvas, which converts it. */
const isPlain = (picture: Picture): picture is Pixels =>
  'data' in picture && (kindOf(picture) !== 'ImageData' || ((picture as ImageData).colorSpace ?? 'srgb') === 'srgb');

function copyOf(picture: Picture): Image {
  if (isLoading(picture)) throw new UsageError('The picture has no pixels yet. Wait until it has loaded.');
  const { width, height, tiles } = isPlain(picture) ? wholeOf(picture) : tilesOf(picture);
  const planes = [0, 1, 2].map(() => new Uint8ClampedArray(width * height));
  const image = { width, height, planes, isFloat: false };
  for (const tile of tiles) paste(image, tile);
  return image;
}

/** A copy, in red, green and blue. What is transparent is shown on white. */
export const imageOf = (picture: Picture): Image => copyOf(atFullSize<Picture>(Object(picture) as Picture));

/** The same, once the picture has loaded. One that has loaded already is copied before this yields. */
export const loadedImageOf = (picture: Picture): Promise<Image> =>
  onceLoaded<Picture, Image>(Object(picture) as Picture, copyOf);
