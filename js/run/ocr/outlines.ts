import type { Point } from '../image/warp.js';

/**
 * For each patch of marked pixels that touch, also by a corner: the two ends of each of its runs. They have the same
 * convex hull as the patch. The marks are used up.
 */
export function outlinesOf(marks: Uint8Array, width: number): Point[][] {
  const outlines: Point[][] = [];
  for (let seed = marks.indexOf(1); seed >= 0; seed = marks.indexOf(1, seed)) {
    const outline: Point[] = [];
    const pending = [seed];
    for (let at; (at = pending.pop()) !== undefined;) {
      if (!marks[at]) continue;
      const y = Math.floor(at / width);
      const row = y * width;
      let [first, last] = [at - row, at - row];
      while (first > 0 && marks[row + first - 1]) first--;
      while (last < width - 1 && marks[row + last + 1]) last++;
      marks.fill(0, row + first, row + last + 1);
      outline.push([first, y], [last, y]);
      for (let x = Math.max(first - 1, 0); x <= Math.min(last + 1, width - 1); x++) {
        if (marks[row - width + x]) pending.push(row - width + x);
        if (marks[row + width + x]) pending.push(row + width + x);
      }
    }
    outlines.push(outline);
  }
  return outlines;
}
