// A picture on its way into a model, or a map on its way out: one plane of values for each channel.
import type { Size } from '../../recipe/types.js';

export type Plane = Uint8ClampedArray | Float32Array | Float64Array;

export interface Image extends Size {
  planes: Plane[];
  /** Otherwise each step rounds to bytes, as OpenCV does with a picture of bytes. */
  isFloat: boolean;
}

export const clamp = (value: number, low: number, high: number): number => Math.max(low, Math.min(value, high));

/** As Python and OpenCV round: a half goes to the even neighbor. */
export function roundToEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

export const isSameSize = (a: Size, b: Size): boolean => a.width === b.width && a.height === b.height;

/** A new image with as many planes, each filled in from the old one. */
export function redraw(
  image: Image,
  { width, height }: Size,
  draw: (source: Plane, target: Plane, channel: number) => void,
): Image {
  const planes = image.planes.map((source, channel) => {
    const target = new (image.isFloat ? Float32Array : Uint8ClampedArray)(width * height);
    draw(source, target, channel);
    return target;
  });
  return { width, height, planes, isFloat: image.isFloat };
}

/** Puts the image's corner at (left, top) of a new one. That crops it, pads it, or both. */
export function place(image: Image, size: Size, left: number, top: number, fill: readonly number[] = []): Image {
  const first = Math.max(0, -left);
  const end = Math.min(image.width, size.width - left);
  return redraw(image, size, (source, target, channel) => {
    target.fill(fill[channel] ?? fill[0] ?? 0);
    for (let y = Math.max(0, -top); y < Math.min(image.height, size.height - top); y++) {
      const row = y * image.width;
      target.set(source.subarray(row + first, row + end), (y + top) * size.width + left + first);
    }
  });
}

/** A rough brightness for each pixel of a picture of bytes. Whole numbers make it quick. */
export function brightnessOf({ planes }: Image): Uint8Array {
  const [red, green, blue] = planes as [Plane, Plane, Plane];
  const gray = new Uint8Array(red.length);
  for (let i = 0; i < gray.length; i++) gray[i] = (5 * red[i]! + 9 * green[i]! + 2 * blue[i]!) >> 4;
  return gray;
}

export function meanOf(values: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i]!;
  return values.length && sum / values.length;
}

/** The value that this share of the values lies below. Of a long list, a thousand are looked at. */
export function quantileOf(values: ArrayLike<number>, share = 0.5): number {
  const length = Math.min(values.length, 997);
  const some = new Float64Array(length).map((_, i) => values[Math.floor((i * values.length) / length)]!);
  return some.sort()[Math.floor(share * length)] ?? 0;
}

/** The first index of the largest value. */
export function indexOfMax(values: ArrayLike<number>): number {
  let best = 0;
  for (let i = 1; i < values.length; i++) if (values[i]! > values[best]!) best = i;
  return best;
}
