// Cuts a scaled or slanted piece out of a picture, as OpenCV's warps do.
import type { Size } from '../../recipe/types.js';
import { type Kernel, tapsAround } from './filters.js';
import { type Image, clamp, redraw } from './image.js';

export type Point = [x: number, y: number];

/** OpenCV samples at 32 positions from one pixel to the next. */
const POSITIONS = 32;

/** `sourceOf` says where a pixel of the result lies in the image. Past its edges are their own pixels, or black. */
export function warp(
  image: Image,
  size: Size,
  sourceOf: (x: number, y: number) => Point,
  kernel: Kernel,
  outside: 'edge' | 'black',
): Image {
  const { width, height, planes, isFloat } = image;
  const weightsAt = Array.from({ length: POSITIONS }, (_, step) => tapsAround(step / POSITIONS, kernel)[1]);
  const [radius] = kernel;
  const result = redraw(image, size, () => {});
  // The pixels that make up one of the result, and their weights, are the same for all planes.
  const pixels = new Int32Array(4 * radius * radius);
  const weights = new Float64Array(pixels.length);
  for (let i = 0; i < size.width * size.height; i++) {
    const point = sourceOf(i % size.width, Math.floor(i / size.width));
    const x = Math.round(point[0] * POSITIONS);
    const y = Math.round(point[1] * POSITIONS);
    const left = Math.floor(x / POSITIONS) - radius + 1;
    const top = Math.floor(y / POSITIONS) - radius + 1;
    const across = weightsAt[x & (POSITIONS - 1)]!;
    const down = weightsAt[y & (POSITIONS - 1)]!;
    let count = 0;
    for (let dy = 0; dy < 2 * radius; dy++) {
      if (down[dy] === 0) continue;
      const row = clamp(top + dy, 0, height - 1);
      for (let dx = 0; dx < 2 * radius; dx++) {
        if (across[dx] === 0) continue;
        const column = clamp(left + dx, 0, width - 1);
        if (outside === 'black' && (row !== top + dy || column !== left + dx)) continue;
        pixels[count] = row * width + column;
        weights[count++] = across[dx]! * down[dy]!;
      }
    }
    for (let channel = 0; channel < planes.length; channel++) {
      const source = planes[channel]!;
      let sum = 0;
      for (let tap = 0; tap < count; tap++) sum += source[pixels[tap]!]! * weights[tap]!;
      result.planes[channel]![i] = isFloat ? sum : Math.floor(sum + 0.5);
    }
  }
  return result;
}
