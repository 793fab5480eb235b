// PaddleSeg's deploy.yaml, for segmentation and for matting. PaddleX 3 writes the same into its inference.yml.
import type { Fields } from '../fields.js';
import type { Step } from '../types.js';
import { BGR, FLOAT, SYMMETRIC } from '../usual-steps.js';
import {
  type Gaps,
  MID_GRAY,
  type Reading,
  type StepTable,
  eitherWay,
  interpolationOf,
  namedBy,
  normalizing,
} from './reading.js';

function limiting(fields: Fields, side: 'short' | 'long'): Step[] {
  const [most, least] = [fields.limit(`max_${side}`), fields.limit(`min_${side}`)];
  return [
    ...(most ? [{ type: 'fit', [side]: most, only: 'shrink' } as const] : []),
    ...(least ? [{ type: 'fit', [side]: least, only: 'grow' } as const] : []),
  ];
}

function resize(fields: Fields): Step[] {
  fields.expect('random_interp', false);
  const size = fields.sides('target_size', 'width first', 512);
  const interpolation = interpolationOf(fields);
  const multiple = fields.limit('size_divisor');
  if (fields.flag('keep_ratio', false)) {
    return [{ type: 'fit', ...eitherWay(size), ...(multiple && { multiple, rounding: 'up' }), interpolation }];
  }
  const raised = (side: number) => Math.ceil(side / (multiple ?? 1)) * (multiple ?? 1);
  return [{ type: 'resize', width: raised(size.width), height: raised(size.height), interpolation }];
}

const STEPS: StepTable = {
  LoadImages: (fields) => (fields.flag('to_rgb', true) ? [] : [BGR]),
  Resize: resize,
  ResizeByShort: (fields) => [{ type: 'fit', short: fields.size('short_size'), long: fields.limit('max_size') }],
  ResizeByLong: (fields) => [{ type: 'fit', long: fields.size('long_size') }],
  LimitShort: (fields) => limiting(fields, 'short'),
  LimitLong: (fields) => limiting(fields, 'long'),
  ResizeToIntMult: (fields) => [{ type: 'fit', multiple: fields.size('mult_int', 32), rounding: 'down' }],
  Padding(fields) {
    fields.ignore('label_padding_value');
    return [
      {
        type: 'pad',
        ...fields.sides('target_size', 'width first'),
        value: fields.colors('im_padding_value', MID_GRAY),
      },
    ];
  },
  Normalize: (fields) => [normalizing(fields, SYMMETRIC)],
};

export function readPaddleSeg(file: Fields, gaps: Gaps): Reading {
  const listed = file
    .section('Deploy')
    .list('transforms')
    .map((item) => namedBy('type', item));
  const steps = gaps.steps(STEPS, listed);
  // Only matting loads the picture in a step of its own, and it keeps the bytes.
  return listed.some(({ name }) => name === 'LoadImages')
    ? { task: 'matte', steps }
    : { task: 'segment', steps: [FLOAT, ...steps] };
}
