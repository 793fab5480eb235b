// Shows an output that no task explains as what its shape suggests: a sequence of classes, a picture, or just numbers.
import type { Tensor } from 'paddlejs-opt/run';
import { h } from '../dom.js';
import { formatNumber } from '../format.js';
import { t } from '../i18n/index.js';
import { canvasOf } from './picture.js';

const FIRST_VALUES = 24;
const SMALLEST_PICTURE = 4;

const indexOfLargest = (row: Float64Array) => row.reduce((best, value, at) => (value > row[best]! ? at : best), 0);
const isDistribution = (row: Float64Array) => Math.abs(row.reduce((sum, value) => sum + Math.abs(value), 0) - 1) < 0.01;
const numbers = (caption: string, text: string) => h('div', {}, h('p', 'muted', caption), h('p', 'numbers', text));

/** As a text recognizer's answer is read: class 0 is a blank, and a class that repeats counts once. */
function sequence(values: Float64Array, classes: number): HTMLElement {
  const best = Array.from({ length: values.length / classes }, (_, step) =>
    indexOfLargest(values.subarray(step * classes, (step + 1) * classes)),
  );
  const read = best.filter((label, step) => label !== 0 && label !== best[step - 1]);
  return numbers(t.trial.sequence, read.join(' ') || '–');
}

/** Three channels are colours; of two, the second is taken to be a mask; more are averaged. */
function picture(values: Float64Array, channels: number, height: number, width: number): HTMLElement {
  const area = height * width;
  const plane = (channel: number) => values.subarray(channel * area, (channel + 1) * area);
  const planes = Array.from({ length: channels }, (_, channel) => plane(channel));
  const mean = () => plane(0).map((_, pixel) => planes.reduce((sum, each) => sum + each[pixel]!, 0) / channels);
  const shown = channels === 3 ? planes : [channels === 2 ? plane(1) : mean()];
  const extreme = (pick: (a: number, b: number) => number) =>
    shown.map((each) => each.reduce((a, b) => pick(a, b))).reduce((a, b) => pick(a, b));
  const [lowest, highest] = [extreme(Math.min), extreme(Math.max)];
  // Probabilities keep their scale, so that a mask with nothing in it stays dark.
  const [low, high] = lowest >= 0 && highest <= 1 ? [0, 1] : [lowest, highest];
  const pixels = new Uint8ClampedArray(4 * area).map((_, index) =>
    index % 4 === 3 ? 255 : (255 * (shown[(index % 4) % shown.length]![index >> 2]! - low)) / (high - low),
  );
  return canvasOf({ width, height, data: pixels }, t.trial.outputPicture);
}

export function preview({ data, shape }: Tensor): HTMLElement {
  const values = Float64Array.from(data);
  const [batch, channels, height, width] = [1, 1, 1, 1, ...shape].slice(-4) as [number, number, number, number];
  if (values.length > 1 && batch * channels * height * width === values.length) {
    if (shape.length === 3 && isDistribution(values.subarray(0, width))) return sequence(values, width);
    // Rank 3 may as well be a list of boxes or of scores, which is far from square.
    const mayBePicture = shape.length === 4 || (shape.length === 3 && height < 16 * width && width < 16 * height);
    if (mayBePicture && Math.min(height, width) >= SMALLEST_PICTURE) return picture(values, channels, height, width);
  }
  const first = Array.from(values.subarray(0, FIRST_VALUES), formatNumber).join('  ');
  return numbers(t.trial.values(values.length), values.length > FIRST_VALUES ? `${first} …` : first);
}
