// Runs a model on a picture, and has what the tasks share in reading its outputs.
import { UsageError } from '../../common/errors.js';
import { classNamesFault } from '../../recipe/label-counts.js';
import type { Backend, Feed, Tensor } from '../backend.js';
import { type Image, place } from '../image/image.js';
import { type Plan, shapesText } from './plan.js';
import { type Frame, prepare } from './prepare.js';
import { sizeFeeds } from './size-inputs.js';
import type { ScoredClass } from './types.js';

export interface Answer {
  outputs: Tensor[];
  frame: Frame;
  plan: Plan;
}

/** Refuses NaN. It reaches no threshold, so the result would look like that of a picture with nothing in it. */
export async function outputsFor(backend: Backend, feeds: Record<string, Feed>): Promise<Tensor[]> {
  const outputs = await backend.run(feeds);
  const broken = outputs.find(({ data }) => data.includes(NaN));
  if (broken) throw new Error(`The model's output ${broken.name} holds NaN.`);
  return outputs;
}

export async function answerTo(backend: Backend, image: Image, plan: Plan): Promise<Answer> {
  const { values, frame } = prepare(image, plan);
  return { outputs: await outputsFor(backend, { [plan.input.name]: values, ...sizeFeeds(plan, frame) }), frame, plan };
}

export function refuseOutputs({ outputs, plan }: Omit<Answer, 'frame'>, needed: string): never {
  throw new UsageError(`The task ${plan.task} needs ${needed}, but the model gives ${shapesText(outputs)}.`);
}

export function checkLabelCount({ labels }: Plan, classes: number): void {
  const fault = labels && classNamesFault(labels, [classes]);
  if (fault) throw new UsageError(`The labels do not fit: ${fault}.`);
}

/** Where the outputs do not show the number of classes, we can only check that each class that is found has a label. */
export function checkHasLabel({ labels }: Plan, index: number): void {
  if (labels && !labels[index]) {
    throw new UsageError(
      `The model gives class ${index}, which has no name among its ${labels.length} labels. ` +
        'Give it the labels that it was trained with.',
    );
  }
}

export function scoredClass({ labels }: Plan, index: number, score: number): ScoredClass {
  return { index, ...(labels && { label: labels[index] }), score };
}

/** An output as planes, if it has the shape [1, H, W], [1, C, H, W] or, at the input's size, [1, H, W, C]. */
export function mapOf({ shape, data }: Tensor, frame: Frame): Image | undefined {
  const hasFrameSize = shape[1] === frame.height && shape[2] === frame.width;
  // Old Paddle.js models leave out the batch, and so start with their channels.
  const lacksBatch = shape.length === 3 && hasFrameSize;
  if ((shape[0] !== 1 && !lacksBatch) || shape.length < 3 || shape.length > 4) return undefined;
  const channelsLast = shape.length === 4 && hasFrameSize && shape[3] !== frame.width;
  const [height = 0, width = 0] = channelsLast ? shape.slice(1) : shape.slice(-2);
  const area = width * height;
  const length = data.length / area;
  const planes = Array.from({ length }, (_, channel) =>
    channelsLast
      ? Float32Array.from({ length: area }, (_, i) => data[i * length + channel]!)
      : data.subarray(channel * area, (channel + 1) * area),
  );
  return { width, height, planes, isFloat: true };
}

/** The part of the first suitable output that shows the picture, without what shows its padding. */
export function pictureMap(answer: Answer, needed: string, suits: (map: Image) => boolean): Image {
  const { frame } = answer;
  const map = answer.outputs.map((output) => mapOf(output, frame)).find((each) => each && suits(each));
  if (!map) refuseOutputs(answer, needed);
  if (frame.left < 0 || frame.top < 0) throw new UsageError(`The task ${answer.plan.task} cannot crop the picture.`);
  const [x, y] = [map.width / frame.width, map.height / frame.height];
  const width = Math.max(Math.round(frame.picture.width * frame.scaleX * x), 1);
  const height = Math.max(Math.round(frame.picture.height * frame.scaleY * y), 1);
  const isWhole = width >= map.width && height >= map.height;
  return isWhole ? map : place(map, { width, height }, -Math.round(frame.left * x), -Math.round(frame.top * y));
}
