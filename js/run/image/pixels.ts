// Reads the caller's picture, in any of its forms.
import { UsageError } from '../../common/errors.js';
import type { Size } from '../../recipe/types.js';
import type { Image } from './image.js';

/** Bytes row by row, as in `ImageData`: four for each pixel, or three without alpha, or one for gray. */
export interface Pixels<Data = ArrayLike<number>> extends Size {
  data: Data;
}

export type Picture = CanvasImageSource | Pixels;

/** The properties that hold a source's own size. An element's `width` may be only how large it is shown. */
const SIZE_KEYS = [
  ['naturalWidth', 'naturalHeight'],
  ['videoWidth', 'videoHeight'],
  ['displayWidth', 'displayHeight'],
  ['width', 'height'],
] as const;

function drawn(source: CanvasImageSource): Pixels {
  const properties = source as unknown as Record<string, number | SVGAnimatedLength>;
  const keys = SIZE_KEYS.find(([key]) => key in properties);
  if (!keys) throw new UsageError('The picture must be something that a canvas can draw, or { width, height, data }.');
  const [width = 0, height = 0] = keys.map((key) => {
    const size = properties[key]!;
    return typeof size === 'number' ? size : Math.round(size.baseVal.value);
  });
  if (!(width > 0 && height > 0)) throw new UsageError('The picture has no size. Wait until it has loaded.');
  const canvas =
    typeof document === 'undefined'
      ? new OffscreenCanvas(width, height)
      : Object.assign(document.createElement('canvas'), { width, height });
  const context = canvas.getContext('2d', { willReadFrequently: true }) as CanvasRenderingContext2D;
  context.drawImage(source, 0, 0, width, height);
  return context.getImageData(0, 0, width, height);
}

/** A copy, in red, green and blue. What is transparent is shown on white. */
export function imageOf(picture: Picture): Image {
  const given = Object(picture) as Picture;
  const { width, height, data } = 'data' in given ? given : drawn(given);
  const area = width * height;
  const step = data.length / area;
  if (![width, height].every((side) => Number.isInteger(side) && side > 0) || ![1, 3, 4].includes(step)) {
    throw new UsageError(`A picture of ${width} by ${height} cannot have ${data.length} bytes of data.`);
  }
  const planes = [0, 1, 2].map((channel) => {
    const plane = new Uint8ClampedArray(area);
    for (let i = 0, at = 0; i < area; i++, at += step) {
      const value = data[at + (channel % step)]!;
      const alpha = step === 4 ? data[at + 3]! : 255;
      plane[i] = alpha === 255 ? value : 255 - ((255 - value) * alpha) / 255;
    }
    return plane;
  });
  return { width, height, planes, isFloat: false };
}
