import type { Tensor } from '../backend.js';
import type { Point } from '../image/warp.js';
import { type Answer, checkHasLabel, refuseOutputs, scoredClass } from './answer.js';
import { laidOut } from './layout.js';
import { type Candidate, decodeHeads, suppressAll } from './raw-boxes.js';
import { mapsBoxesItself, unitOfBoxes } from './size-inputs.js';
import type { Box, DetectedBox } from './types.js';

const ROW = 6;

/** Rows of a class, a score and a box. Paddle's older suppression says "none" with a single -1. */
function rowsOf(outputs: Tensor[]): Candidate[] | undefined {
  const isNone = ({ data }: Tensor) => data.length === 1 && data[0] === -1;
  const rows = outputs.find((output) => (output.shape.length === 2 && output.shape[1] === ROW) || isNone(output))?.data;
  return (
    rows &&
    Array.from({ length: Math.floor(rows.length / ROW) }, (_, row) => {
      const [index = 0, score = 0, ...box] = rows.subarray(row * ROW, (row + 1) * ROW);
      return { index, score, box: box as Box };
    })
  );
}

/** SSD's boxes run from about 0 to 1. If they were in pixels, most would end within two pixels of the corner. */
const seemRelative = (found: Candidate[]) =>
  found.filter(({ box }) => box[2] < 2 && box[3] < 2).length * 2 > found.length;

export function boxesOf(answer: Answer): DetectedBox[] {
  const { outputs, frame, plan } = answer;
  const { threshold = 0.5 } = plan;
  const decoded = rowsOf(outputs) ?? suppressAll(answer, threshold);
  const all = decoded ?? decodeHeads(answer, threshold) ?? refuseOutputs(answer, 'rows of a class, a score and a box');
  const found = all.filter(({ index, score }) => index >= 0 && score > threshold);
  for (const { index } of found) checkHasLabel(plan, index);

  const takesSizes = plan.otherInputs.length + Object.keys(plan.fixedInputs).length > 0;
  const isRelative = decoded && !takesSizes && (plan.relativeBoxes ?? seemRelative(found));
  const [unitX, unitY]: Point = isRelative ? [frame.width, frame.height] : decoded ? unitOfBoxes(plan, frame) : [1, 1];
  const inPicture = (value: number, side: number) =>
    side % 2 === 0 ? (value * unitX - frame.left) / frame.scaleX : (value * unitY - frame.top) / frame.scaleY;
  const isMapped = decoded && mapsBoxesItself(plan, frame);
  const boxes = found
    .sort((a, b) => b.score - a.score)
    .map(({ index, score, box }) => ({
      ...scoredClass(plan, index, score),
      box: isMapped ? box : (box.map(inPicture) as Box),
    }));
  return plan.layout ? laidOut(boxes, frame.picture, plan.layout) : boxes;
}
