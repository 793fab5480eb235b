// Chooses what of two runs is compared. The library does the comparing.
import type { Difference } from 'paddlejs-opt';
import type { Tensor } from 'paddlejs-opt/run';
import type { Run } from './job.js';

export type Compare = (expected: Tensor[], actual: Tensor[]) => Promise<Difference>;

const DETECTION_FIELDS = 6;

const listsDetections = ({ shape }: Tensor) => shape.length === 2 && shape[1] === DETECTION_FIELDS;

/** Each row starts with a class and a score. A class of -1 means that the row holds no box. */
const scoresIn = ({ data }: Tensor) =>
  Array.from(data).filter((_, index) => index % DETECTION_FIELDS === 1 && data[index - 1] !== -1);

/** Among boxes of one score, rounding decides which are kept. */
export const hasTiedScores = ({ outputs }: Run): boolean =>
  outputs
    .filter(listsDetections)
    .map(scoresIn)
    .some((scores) => new Set(scores).size < scores.length);

/** The difference in the output that differs most. Text is either the same or not. */
export async function differenceOf(reference: Run, candidate: Run, compare: Compare): Promise<Difference> {
  if (reference.answer.task === 'read' && candidate.answer.task === 'read') {
    const [expected, read] = [reference.answer, candidate.answer].map(({ lines }) => lines.map(({ text }) => text));
    const size = expected!.join('\n') === read!.join('\n') ? 0 : Infinity;
    return { absolute: size, relative: size };
  }
  // Paddle.js leaves out the outputs that count or number detections.
  const isWhole = reference.outputs.length === candidate.outputs.length;
  return compare(
    isWhole ? reference.outputs : reference.outputs.filter(listsDetections).slice(0, 1),
    candidate.outputs,
  );
}
