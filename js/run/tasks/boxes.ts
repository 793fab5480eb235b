// The geometry of upright boxes.
import type { Box } from './types.js';

/** `extra` is 1 where a box's last pixel counts as a part of it. */
export const areaOf = ([left, top, right, bottom]: Box, extra = 0): number =>
  Math.max(right - left + extra, 0) * Math.max(bottom - top + extra, 0);

export const intersection = (a: Box, b: Box): Box =>
  a.map((value, side) => (side < 2 ? Math.max : Math.min)(value, b[side]!)) as Box;

/** The area that both cover, as a share of the area that either does. */
export function overlapOf(a: Box, b: Box, extra = 0): number {
  const shared = areaOf(intersection(a, b), extra);
  return shared && shared / (areaOf(a, extra) + areaOf(b, extra) - shared);
}
