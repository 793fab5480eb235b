// Which source pixels make up a resized one along one axis, and with what weights.
import type { Interpolation } from '../../recipe/types.js';

/** The weights of consecutive pixels. Past an edge, the edge's pixel stands in. */
export type Taps = [first: number, weights: number[]];

/** `scale` is the source's length for each pixel of the target, and `size` is the source's whole length. */
export type Filter = (index: number, scale: number, size: number) => Taps;

/** A weight by distance, which is zero from `radius` on. */
export type Kernel = [radius: number, weight: (distance: number) => number];

const sinc = (x: number) => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x));
const lanczos = (radius: number): Kernel => [radius, (x) => sinc(x) * sinc(x / radius)];
const cubic = (a: number): Kernel => [
  2,
  (x) => (x < 1 ? ((a + 2) * x - (a + 3)) * x * x + 1 : a * (((x - 5) * x + 8) * x - 4)),
];

export const LINEAR: Kernel = [1, (x) => 1 - x];
export const CUBIC = cubic(-0.75);

function taps(first: number, end: number, weightOf: (pixel: number) => number): Taps {
  const weights = Array.from({ length: end - first }, (_, index) => weightOf(first + index));
  const sum = weights.reduce((a, b) => a + b);
  return [first, weights.map((weight) => weight / sum)];
}

export function tapsAround(position: number, [radius, weight]: Kernel): Taps {
  const before = Math.floor(position);
  return taps(before - radius + 1, before + radius + 1, (pixel) => weight(Math.abs(pixel - position)));
}

const opencv =
  (kernel: Kernel): Filter =>
  (index, scale) =>
    tapsAround(Math.fround((index + 0.5) * scale - 0.5), kernel);

const pillow =
  ([radius, weight]: Kernel): Filter =>
  (index, scale, size) => {
    const center = (index + 0.5) * scale;
    const spread = Math.max(scale, 1);
    const first = Math.max(Math.floor(center - radius * spread + 0.5), 0);
    const end = Math.min(Math.floor(center + radius * spread + 0.5), size);
    return taps(first, end, (pixel) => weight(Math.abs(pixel + 0.5 - center) / spread));
  };

export const FILTERS: Record<Interpolation, Filter> = {
  nearest: (index, scale) => [Math.floor(index * scale), [1]],
  linear: opencv(LINEAR),
  cubic: opencv(CUBIC),
  lanczos: opencv(lanczos(4)),
  area(index, scale) {
    const [start, end] = [index * scale, (index + 1) * scale];
    return taps(Math.floor(start), Math.ceil(end), (pixel) => Math.min(pixel + 1, end) - Math.max(pixel, start));
  },
  'pillow-nearest': (index, scale) => [Math.floor((index + 0.5) * scale), [1]],
  'pillow-linear': pillow(LINEAR),
  'pillow-cubic': pillow(cubic(-0.5)),
  'pillow-lanczos': pillow(lanczos(3)),
};

/** What OpenCV's `area` becomes when either side grows. */
export const growingArea: Filter = (index, scale) => {
  const first = Math.floor(index * scale);
  const share = Math.max(Math.fround(index + 1 - (first + 1) / scale), 0) % 1;
  return [first, [1 - share, share]];
};
