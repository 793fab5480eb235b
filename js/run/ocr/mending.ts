// Puts right what detectors get wrong about a line's box.
import { clamp } from '../image/image.js';
import type { Point } from '../image/warp.js';
import type { Box, Quad } from '../tasks/types.js';
import {
  angleOf,
  boundsOf,
  cornersOf,
  heightOf,
  holds,
  lengthOf,
  longSideOf,
  lying,
  rotated,
  unionOf,
  widened,
  wrapped,
} from './boxes.js';
import { perspectiveOf } from './crop.js';
import type { Mark } from './marks.js';
import { smallestRectangle } from './polygons.js';

/** In heights of a box: the largest mark that is part of its line, and how far the box may grow on each side. */
const [LARGEST_MARK, MOST_GROWTH] = [1.7, 0.3];

const middleOf = ({ bounds: [left, top, right, bottom] }: Mark): Point => [(left + right) / 2, (top + bottom) / 2];

export function marksWithin(box: Quad, marks: Mark[]): Mark[] {
  const [, top, , bottom] = boundsOf(box);
  const largest = 2 * longSideOf(box); // A frame around a line is not part of it.
  return marks.filter(
    (mark) => mark.bounds[3] > top && mark.bounds[1] < bottom && mark.length < largest && holds(box, middleOf(mark)),
  );
}

/** Whether an end of one box reaches well into another of the same row. */
function runsInto(own: Quad, other: Quad): boolean {
  const [height, slant] = [heightOf(own), wrapped(2 * (angleOf(own) - angleOf(other))) / 2];
  if (Math.abs(slant) > 10 || Math.abs(Math.log(height / heightOf(other))) > 0.4) return false;
  const inset = (0.3 * height) / lengthOf(own);
  const at = perspectiveOf(own);
  return [inset, 1 - inset].some((u) => holds(other, at(u, 0.3)) && holds(other, at(u, 0.7)));
}

/** A detector may give a line in parts that overlap, and the letters that they share would be read twice. */
export function joined(boxes: Quad[]): Quad[] {
  let lines: Quad[] = [];
  for (const box of boxes.map(lying)) {
    const parts = lines.filter((line) => runsInto(box, line));
    if (parts.length > 0) lines = lines.filter((line) => !parts.includes(line));
    lines.push(parts.length > 0 ? lying(smallestRectangle([box, ...parts].flat())) : box);
  }
  return lines;
}

/** A box may cut off the tails of its letters, which makes a g of a q, or half of its last letter. */
export function aroundItsMarks(box: Quad, marks: Mark[]): Quad {
  const [angle, height] = [angleOf(box), heightOf(box)];
  const levelled = (corners: Quad) => boundsOf(corners.map((corner) => rotated(corner, -angle)));
  const own = levelled(box);
  // The upright bounds of a slanted mark are higher than it is, by this share of its length on each side.
  const excess = Math.abs(Math.sin((angle * Math.PI) / 90)) / 2;
  const whole = marksWithin(box, marks)
    .map(({ bounds, length, size }): Box => {
      const [left, top, right, bottom] = levelled(cornersOf(bounds));
      return [left + excess * size, top + excess * length, right - excess * size, bottom - excess * length];
    })
    .filter(([, top, , bottom]) => bottom - top < LARGEST_MARK * height)
    .reduce(unionOf, own);
  if (whole.every((side, i) => Math.abs(side - own[i]!) < 1)) return box;
  const most = widened(own, MOST_GROWTH * height);
  const grown = whole.map((side, i) => clamp(side, most[i % 2]!, most[(i % 2) + 2]!)) as Box;
  return cornersOf(grown).map((corner) => rotated(corner, angle).map(Math.round)) as Quad;
}
