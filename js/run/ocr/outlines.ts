import type { Point } from '../image/warp.js';

/**
 * Calls `take` for each patch of marked pixels that touch, also by a corner, and of which one has the mark `seedMark`.
 * `runs` has three numbers for each of its runs: the first column, the last, and the row. The marks are used up.
 */
export function forEachPatch(marks: Uint8Array, width: number, seedMark: number, take: (runs: number[]) => void): void {
  for (let seed = marks.indexOf(seedMark); seed >= 0; seed = marks.indexOf(seedMark, seed)) {
    const runs: number[] = [];
    const pending = [seed];
    for (let at; (at = pending.pop()) !== undefined;) {
      if (!marks[at]) continue;
      const y = Math.floor(at / width);
      const row = y * width;
      let [first, last] = [at - row, at - row];
      while (first > 0 && marks[row + first - 1]) first--;
      while (last < width - 1 && marks[row + last + 1]) last++;
      marks.fill(0, row + first, row + last + 1);
      runs.push(first, last, y);
      for (let x = Math.max(first - 1, 0); x <= Math.min(last + 1, width - 1); x++) {
        if (marks[row - width + x]) pending.push(row - width + x);
        if (marks[row + width + x]) pending.push(row + width + x);
      }
    }
    take(runs);
  }
}

/** For each patch, the two ends of each of its runs. They have the same convex hull as the patch. */
export function outlinesOf(marks: Uint8Array, width: number): Point[][] {
  const outlines: Point[][] = [];
  forEachPatch(marks, width, 1, (runs) => {
    const outline: Point[] = [];
    for (let i = 0; i < runs.length; i += 3) outline.push([runs[i]!, runs[i + 2]!], [runs[i + 1]!, runs[i + 2]!]);
    outlines.push(outline);
  });
  return outlines;
}
