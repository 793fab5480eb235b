// The model.yml of PaddleX 1 and 2.
import type { Fields } from '../fields.js';
import type { Step, Task } from '../types.js';
import { BGR, FLOAT, IMAGENET, SYMMETRIC } from '../usual-steps.js';
import {
  type Gaps,
  MID_GRAY,
  type Reading,
  type StepTable,
  interpolationOf,
  namedByKey,
  normalizing,
  padToMultiple,
} from './reading.js';

const TASKS: Record<string, Task> = { classifier: 'classify', detector: 'detect', segmenter: 'segment' };

/** The values are first brought from between `min_val` and `max_val` to between 0 and 1. */
function normalize(fields: Fields, usual = IMAGENET): Step[] {
  const step = normalizing(fields, usual);
  const [low, high] = [fields.colors('min_val', [0]), fields.colors('max_val', [255])];
  fields.ignore('is_scale'); // PaddleX scales whatever this says.
  if (low.every((value) => value === 0) && high.every((value) => value === 255)) return [step];
  const [mean, std] = [[] as number[], [] as number[]];
  for (const channel of [0, 1, 2]) {
    const [least, most, center, spread] = [low, high, step.mean, step.std].map(
      (values) => values[channel] ?? values[0]!,
    ) as [number, number, number, number];
    if (most <= least) fields.refuse('max_val');
    mean.push(least + center * (most - least));
    std.push(spread * (most - least));
  }
  return [{ ...step, scale: 1, mean, std }];
}

const SHARED: StepTable = {
  ResizeByShort: (fields) => [
    {
      type: 'fit',
      short: fields.size('short_size'),
      long: fields.limit('max_size'),
      interpolation: interpolationOf(fields),
    },
  ],
  ResizeByLong: (fields) => [{ type: 'fit', long: fields.size('long_size'), interpolation: interpolationOf(fields) }],
  CenterCrop: (fields) => [{ type: 'crop', ...fields.sides('crop_size', 'width first', 224) }],
};

const firstVersion = (task: Task): StepTable => ({
  ...SHARED,
  Resize: (fields) => [
    { type: 'resize', ...fields.sides('target_size', 'width first'), interpolation: interpolationOf(fields) },
  ],
  Normalize: (fields) => normalize(fields, task === 'segment' ? SYMMETRIC : IMAGENET),
  Padding(fields) {
    fields.ignore('label_padding_value');
    const multiple = fields.limit('coarsest_stride');
    const value = fields.colors('im_padding_value', task === 'segment' ? MID_GRAY : [0]);
    return fields.has('target_size')
      ? [{ type: 'pad', ...fields.sides('target_size', 'width first'), value }]
      : padToMultiple(multiple);
  },
});

const SECOND_VERSION: StepTable = {
  ...SHARED,
  Resize: (fields) => [
    {
      type: fields.flag('keep_ratio', false) ? 'fit' : 'resize',
      ...fields.sides('target_size', 'height first'),
      interpolation: interpolationOf(fields),
    },
  ],
  Normalize: normalize,
  Padding(fields) {
    fields.ignore('label_padding_value');
    const multiple = fields.size('size_divisor', 32);
    const centered = fields.choice('pad_mode', { 0: undefined, 1: true }, undefined);
    const size = fields.has('target_size') ? fields.sides('target_size', 'height first') : { multiple };
    return [{ type: 'pad', ...size, value: fields.colors('im_padding_value', MID_GRAY), centered }];
  },
};

export function readPaddleX(file: Fields, gaps: Gaps): Reading {
  const attributes = file.section('_Attributes');
  const task = attributes.choice('model_type', TASKS, undefined) ?? attributes.refuse('model_type');
  if (file.has('BatchTransforms')) file.refuse('BatchTransforms');
  const isFirstVersion = parseInt(file.text('version') ?? '1') < 2;
  // The steps named Arrange only put the results in a tuple.
  const listed = file
    .list('Transforms')
    .map(namedByKey)
    .filter(({ name }) => !name.startsWith('Arrange'));
  const steps = [
    ...(isFirstVersion ? [FLOAT] : []),
    ...file.choice('TransformsMode', { rgb: [], bgr: [BGR] }, []),
    ...gaps.steps(isFirstVersion ? firstVersion(task) : SECOND_VERSION, listed),
    // PaddleX 2 pads for a feature pyramid when it makes a batch, which the file does not list.
    ...padToMultiple(
      !isFirstVersion && /RCNN/.test(file.text('Model') ?? '') && file.section('_init_params').flag('with_fpn', true)
        ? 32
        : 1,
    ),
  ];
  return { task, steps, labels: attributes.texts('labels') };
}
