// Cleans a mask of ones and zeros.
import type { Size } from '../../recipe/types.js';

/** Gives `value` to every pixel within `radius` of one that has it. */
function spread(mask: Uint8ClampedArray, { width, height }: Size, radius: number, value: number): Uint8ClampedArray {
  const result = mask.slice();
  for (let y = 0; y < height; y++) {
    const row = mask.subarray(y * width, (y + 1) * width);
    for (let start = row.indexOf(value), end; start >= 0; start = row.indexOf(value, end)) {
      end = row.indexOf(1 - value, start);
      if (end < 0) end = width;
      for (let other = Math.max(y - radius, 0); other <= Math.min(y + radius, height - 1); other++) {
        const reach = Math.floor(Math.sqrt(radius ** 2 - (other - y) ** 2));
        result.fill(value, other * width + Math.max(start - reach, 0), other * width + Math.min(end + reach, width));
      }
    }
  }
  return result;
}

/** Keeps only what a disk of that radius can cover without leaving the ones. The disk may reach past the edges. */
export const opened = (mask: Uint8ClampedArray, size: Size, radius: number): Uint8ClampedArray =>
  spread(spread(mask, size, radius, 0), size, radius, 1);
