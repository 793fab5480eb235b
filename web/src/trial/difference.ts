import type { Tensor } from 'paddlejs-opt/run';
import type { Run } from './job.js';

export interface Difference {
  absolute: number;
  /** As a share of the largest value in the reference's output. */
  relative: number;
}

type Values = Tensor['data'];

const NONE: Difference = { absolute: 0, relative: 0 };
const INCOMPARABLE: Difference = { absolute: Infinity, relative: Infinity };
const DETECTION_FIELDS = 6;
const BOX_START = 2;

const worse = (a: Difference, b: Difference) => (b.relative > a.relative ? b : a);
const largestOf = (values: Values) =>
  (values as Float64Array).reduce(
    (most, value) => (Number.isFinite(value) ? Math.max(most, Math.abs(value)) : most),
    0,
  );

function between(reference: Values, candidate: Values, largest = largestOf(reference)): Difference {
  if (reference.length !== candidate.length) return INCOMPARABLE;
  let absolute = 0;
  reference.forEach((value, index) => {
    if (value !== candidate[index]) absolute = Math.max(absolute, Math.abs(value - candidate[index]!));
  });
  return Number.isNaN(absolute) ? INCOMPARABLE : { absolute, relative: absolute / (largest || 1) };
}

const listsDetections = ({ shape }: Tensor) => shape.length === 2 && shape[1] === DETECTION_FIELDS;

/** Each is a label, a score and a box. A label of -1 means none. */
const detectionsIn = ({ data }: Tensor) =>
  Array.from({ length: Math.floor(data.length / DETECTION_FIELDS) }, (_, row) =>
    data.subarray(row * DETECTION_FIELDS, (row + 1) * DETECTION_FIELDS),
  ).filter(([label]) => label !== -1);

/** Held to the largest coordinate, a wrong class or score would pass for rounding. */
const betweenRows = (reference: Values, candidate: Values, largest: number) =>
  worse(
    between(reference.subarray(0, BOX_START), candidate.subarray(0, BOX_START), Math.min(largest, 1)),
    between(reference.subarray(BOX_START), candidate.subarray(BOX_START), largest),
  );

/** Each runtime lists detections in its own order, and near ties defeat sorting, so each is held to its nearest. */
function betweenDetections(reference: Tensor, candidate: Tensor): Difference {
  const [expected, unmatched, largest] = [detectionsIn(reference), detectionsIn(candidate), largestOf(reference.data)];
  if (expected.length !== unmatched.length) return INCOMPARABLE;
  const differences = expected.map((row) => {
    const distances = unmatched.map((other) => betweenRows(row, other, largest));
    const nearest = distances.reduce((best, each) => (each.relative < best.relative ? each : best));
    unmatched.splice(distances.indexOf(nearest), 1);
    return nearest;
  });
  return differences.reduce(worse, NONE);
}

/** Among boxes of one score, rounding decides which are kept. */
export const hasTiedScores = ({ outputs }: Run): boolean =>
  outputs.filter(listsDetections).some((output) => {
    const scores = detectionsIn(output).map(([, score]) => score);
    return new Set(scores).size < scores.length;
  });

/** The difference in the output that differs most. Text is either the same or not. */
export function differenceOf(reference: Run, candidate: Run): Difference {
  if (reference.answer.task === 'read' && candidate.answer.task === 'read') {
    const [expected, read] = [reference.answer, candidate.answer].map(({ lines }) => lines.map(({ text }) => text));
    return expected!.join('\n') === read!.join('\n') ? NONE : INCOMPARABLE;
  }
  // Paddle.js leaves out the outputs that count or number detections.
  const isWhole = reference.outputs.length === candidate.outputs.length;
  const differences = candidate.outputs.map((output, index) => {
    const expected = isWhole ? reference.outputs[index] : reference.outputs.find(listsDetections);
    if (!expected) return INCOMPARABLE;
    const isList = listsDetections(expected) || listsDetections(output);
    return isList ? betweenDetections(expected, output) : between(expected.data, output.data);
  });
  return differences.reduce(worse, NONE);
}
