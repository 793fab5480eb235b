// Takes a picture through a recipe's steps, to the values of a model's input.
import { UsageError } from '../../common/errors.js';
import { holdsIntegers } from '../../input/feeds.js';
import type { NormalizeStep, Size, Step } from '../../recipe/types.js';
import type { Feed } from '../backend.js';
import { LINEAR } from '../image/filters.js';
import { type Image, meanOf, place, redraw } from '../image/image.js';
import { resize } from '../image/resize.js';
import { warp } from '../image/warp.js';
import { stepsFor } from './fixed-size.js';
import { type Placement, placementAfter, placementOf } from './geometry.js';
import type { PictureInput, Plan } from './plan.js';

/** The input's size, and where the picture lies in it. */
export interface Frame extends Placement {
  picture: Size;
}

export type InputValues = Feed & { shape: number[]; data: Float32Array };

/** A single mean or deviation serves all channels. */
export const forChannel = (values: readonly number[], channel: number): number => values[channel] ?? values[0]!;

function normalized(image: Image, { scale, mean, std }: NormalizeStep): Image {
  if (![scale, mean?.[0], std?.[0]].every(Number.isFinite)) {
    throw new UsageError('The step "normalize" needs a scale, and a mean and a std for each channel.');
  }
  return redraw({ ...image, isFloat: true }, image, (source, target, channel) => {
    const [offset, divisor] = [forChannel(mean, channel), forChannel(std, channel)];
    for (let i = 0; i < target.length; i++) target[i] = (source[i]! * scale - offset) / divisor;
  });
}

function afterStep(image: Image, step: Step): Image {
  const placement = placementOf(step, image);
  const { scaleX, scaleY, left, top } = placement;
  switch (step.type) {
    case 'resize':
      return resize(image, placement, step.interpolation);
    case 'fit':
      return resize(image, placement, step.interpolation, step.byFactor ? scaleX : undefined);
    case 'line':
      return resize(image, placement);
    case 'crop':
      return place(image, placement, left, top);
    case 'pad':
      return place(image, placement, left, top, step.value === 'mean' ? image.planes.map(meanOf) : step.value);
    case 'warp':
      return warp(image, placement, (x, y) => [(x - left) / scaleX, (y - top) / scaleY], LINEAR, 'black');
    case 'normalize':
      return normalized(image, step);
    case 'bgr':
      return { ...image, planes: [...image.planes].reverse() };
    case 'float':
      return { ...image, isFloat: true };
  }
}

function grayOf(image: Image): Image {
  const [, green, blue] = image.planes;
  return redraw({ ...image, planes: image.planes.slice(0, 1) }, image, (red, target) => {
    for (let i = 0; i < target.length; i++) target[i] = 0.299 * red[i]! + 0.587 * green![i]! + 0.114 * blue![i]!;
  });
}

export const afterSteps = (image: Image, steps: readonly Step[], { channels }: PictureInput): Image =>
  steps.reduce(afterStep, channels === 1 ? grayOf(image) : image);

export function valuesOf({ width, height, planes }: Image, { dtype, channelsLast }: PictureInput): InputValues {
  const data = new Float32Array(planes.length * width * height);
  planes.forEach((plane, channel) => {
    if (channelsLast) plane.forEach((value, i) => (data[i * planes.length + channel] = value));
    else data.set(plane, channel * plane.length);
  });
  if (holdsIntegers(dtype)) for (let i = 0; i < data.length; i++) data[i] = Math.round(data[i]!);
  return { shape: channelsLast ? [1, height, width, planes.length] : [1, planes.length, height, width], data };
}

export function prepare(image: Image, plan: Plan): { values: InputValues; frame: Frame } {
  const steps = stepsFor(plan, image);
  const frame = { ...placementAfter(steps, image), picture: { width: image.width, height: image.height } };
  const values = valuesOf(afterSteps(image, steps, plan.input), plan.input);
  return { values, frame };
}
