// Resizing with the arithmetic of OpenCV or Pillow. A canvas would blur in its own way, which differs between browsers
// and moves a model's answers.
import { UsageError } from '../../common/errors.js';
import type { Interpolation, Size } from '../../recipe/types.js';
import { FILTERS, type Filter, growingArea } from './filters.js';
import { type Image, clamp, isSameSize, redraw, roundToEven } from './image.js';

/** OpenCV resizes bytes with whole weights that add up to this. */
const FIXED_ONE = 2048;

/** For each pixel of the target, `count` source pixels and their weights. */
function tableOf(filter: Filter, from: number, to: number, factor: number, isFixed: boolean) {
  const all = Array.from({ length: to }, (_, index) => filter(index, 1 / factor, from));
  const count = all.reduce((most, [, weights]) => Math.max(most, weights.length), 0);
  const pixels = new Int32Array(to * count);
  const weights = new Float64Array(to * count);
  all.forEach(([first, own], index) => {
    for (let tap = 0; tap < count; tap++) {
      const weight = own[tap] ?? 0;
      pixels[index * count + tap] = clamp(first + tap, 0, from - 1);
      weights[index * count + tap] = isFixed ? roundToEven(weight * FIXED_ONE) : weight;
    }
  });
  return { count, pixels, weights };
}

/** `factor` is given where both sides are sampled by it, rather than by the ratio of their lengths. */
export function resize(image: Image, size: Size, interpolation: Interpolation = 'linear', factor?: number): Image {
  if (isSameSize(image, size)) return image;
  const { width, height } = size;
  const grows = width > image.width || height > image.height;
  const filter = interpolation === 'area' && grows ? growingArea : FILTERS[interpolation];
  if (!filter) throw new UsageError(`There is no interpolation "${interpolation}".`);
  const roundsRows = !image.isFloat && interpolation.startsWith('pillow');
  const isFixed = !image.isFloat && !roundsRows && filter !== FILTERS.area;
  const across = tableOf(filter, image.width, width, factor ?? width / image.width, isFixed);
  const down = tableOf(filter, image.height, height, factor ?? height / image.height, isFixed);

  return redraw(image, size, (source, target) => {
    // Only the rows that the target's current row needs are kept, each resized across.
    const rows = Array.from({ length: down.count }, () => ({
      y: -1,
      values: new (roundsRows ? Uint8ClampedArray : Float64Array)(width),
    }));
    function rowAt(y: number) {
      const row = rows[y % down.count]!;
      if (row.y === y) return row.values;
      row.y = y;
      const { count, pixels, weights } = across;
      for (let x = 0, at = 0, start = y * image.width; x < width; x++) {
        let sum = 0;
        for (const end = at + count; at < end; at++) sum += source[start + pixels[at]!]! * weights[at]!;
        row.values[x] = roundsRows ? sum + 1e-7 : sum; // Pillow rounds a half up.
      }
      return row.values;
    }

    // Between two rows of bytes, OpenCV drops the low bits of each product before it adds them.
    const dropsBits = isFixed && down.count === 2;
    const sums = new Float64Array(width);
    for (let y = 0; y < height; y++) {
      sums.fill(0);
      for (let at = y * down.count; at < (y + 1) * down.count; at++) {
        const row = rowAt(down.pixels[at]!);
        const weight = down.weights[at]!;
        for (let x = 0; x < width; x++) sums[x]! += dropsBits ? ((row[x]! >> 4) * weight) >> 16 : row[x]! * weight;
      }
      const unit = isFixed ? FIXED_ONE ** 2 : 1;
      for (let x = 0; x < width; x++) target[y * width + x] = dropsBits ? (sums[x]! + 2) >> 2 : sums[x]! / unit;
    }
  });
}
