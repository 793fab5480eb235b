// Upright rectangles, and the directions of slanted ones. Angles are in degrees, clockwise as seen on the screen.
import { indexOfMax, quantileOf } from '../image/image.js';
import type { Point } from '../image/warp.js';
import type { Box, Quad } from '../tasks/types.js';
import { distance } from './polygons.js';

export const widened = ([left, top, right, bottom]: Box, margin: number): Box => [
  left - margin,
  top - margin,
  right + margin,
  bottom + margin,
];

const pick = (first: typeof Math.min, last: typeof Math.min) => (a: Box, b: Box) =>
  a.map((side, i) => (i < 2 ? first : last)(side, b[i]!)) as Box;

export const unionOf = pick(Math.min, Math.max);
export const overlapOf = pick(Math.max, Math.min);

export const areaOf = ([left, top, right, bottom]: Box): number =>
  Math.max(right - left, 0) * Math.max(bottom - top, 0);

export const boundsOf = (points: Point[]): Box => points.map(([x, y]): Box => [x, y, x, y]).reduce(unionOf);

export const cornersOf = ([left, top, right, bottom]: Box): Quad => [
  [left, top],
  [right, top],
  [right, bottom],
  [left, bottom],
];

export const centerOf = ([a, , c]: Quad): Point => [(a[0] + c[0]) / 2, (a[1] + c[1]) / 2];
export const lengthOf = ([a, b]: Quad): number => distance(a, b);
export const heightOf = ([a, , , d]: Quad): number => distance(a, d);
export const longSideOf = (box: Quad): number => Math.max(lengthOf(box), heightOf(box));

export const holds = (quad: Quad, [x, y]: Point): boolean =>
  quad.every(([x0, y0], i) => (quad[(i + 1) % 4]![0] - x0) * (y - y0) >= (quad[(i + 1) % 4]![1] - y0) * (x - x0));

/** The same direction, above -180 and up to 180. */
export const wrapped = (angle: number): number => angle - 360 * Math.ceil(angle / 360 - 0.5);

/** From a box's left side to its right. */
export const angleOf = ([a, b, c, d]: Quad): number =>
  (Math.atan2(b[1] - a[1] + c[1] - d[1], b[0] - a[0] + c[0] - d[0]) * 180) / Math.PI;

/** The same box, for text that runs so many quarters further clockwise. */
export const turned = (box: Quad, quarters: number): Quad => box.map((_, i) => box[(i + quarters) % 4]) as Quad;

/** The same box, starting along its long side if it clearly has one. */
export const lying = (box: Quad): Quad => (heightOf(box) >= 1.5 * lengthOf(box) ? turned(box, 1) : box);

export function rotated([x, y]: Point, angle: number): Point {
  const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
  return [x * cos - y * sin, x * sin + y * cos];
}

/** Sorts the items into groups, with a gap between each and the next along an axis: 0 across, or 1 down. */
export function groupsAlong<Item extends { bounds: Box }>(items: readonly Item[], axis: 0 | 1): Item[][] {
  const groups: Item[][] = [];
  let end = -Infinity;
  for (const item of [...items].sort((a, b) => a.bounds[axis] - b.bounds[axis])) {
    if (item.bounds[axis] > end) groups.push([]);
    groups[groups.length - 1]!.push(item);
    end = Math.max(end, item.bounds[axis + 2]!);
  }
  return groups;
}

export const boundsOfAll = (items: readonly { bounds: Box }[]): Box =>
  items.map(({ bounds }) => bounds).reduce(unionOf);

/** The direction in which most of the text runs. With a `period` of 180, opposite directions count as one. */
export function mainAngleOf(boxes: readonly Quad[], period = 360): number {
  // A box that is about square says nothing of its direction, and a long one says most.
  const votes = boxes.map((box) => ({
    angle: angleOf(box),
    weight: Math.max(lengthOf(box) / heightOf(box) - 1.5, 0.01) || 0,
  }));
  let best = { weight: 0, angle: 0 };
  for (let around = 0; around < period; around += 5) {
    let [weight, sum, squares] = [0, 0, 0];
    for (const vote of votes) {
      const offset = (wrapped(((vote.angle - around) * 360) / period) * period) / 360;
      if (Math.abs(offset) > 10) continue;
      weight += vote.weight;
      sum += offset * vote.weight ** 2;
      squares += vote.weight ** 2;
    }
    if (weight > best.weight) best = { weight, angle: around + sum / squares };
  }
  return wrapped(best.angle);
}

/**
 * The direction of a page's rows. Capitals and descenders slant the boxes of short lines, by enough to part a price
 * from its item, so the main angle is moved a little if more lines are then in a row.
 */
export function pageAngleOf(boxes: readonly Quad[]): number {
  const main = mainAngleOf(boxes);
  const longer = quantileOf(
    boxes.map((box) => lengthOf(box) / heightOf(box)),
    0.8,
  );
  const doubt = Math.min(60 / longer ** 2, 2);
  const reach = quantileOf(boxes.map(heightOf)) / 2;
  const square = 90 * Math.round(main / 90);
  const likely =
    Math.abs(main - square) < Math.max(doubt / 2, 0.2, 20 / longer / Math.sqrt(boxes.length)) ? square : main;
  const angles = Array.from({ length: 21 }, (_, i) => likely + (doubt * (i - 10)) / 10);
  const fits = angles.map((angle) => {
    const ys = boxes.map((box) => rotated(centerOf(box), -angle)[1]).sort((a, b) => a - b);
    const inRows = ys.slice(1).reduce((sum, y, i) => sum + Math.max(1 - ((y - ys[i]!) / reach) ** 2, 0), 0);
    return inRows - Math.abs(angle - likely) / doubt;
  });
  return wrapped(angles[indexOfMax(fits)]!);
}
