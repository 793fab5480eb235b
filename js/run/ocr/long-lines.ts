// A line that is longer than a recognizer's fixed width is read through windows that overlap. Squeezing it would
// lose letters, and cutting it without overlap would break those on the cuts.
import type { Size } from '../../recipe/types.js';

export interface Letter {
  text: string;
  /** At the first step that shows it, which is what PaddleOCR counts. */
  score: number;
  /** At the best of those steps. */
  peak: number;
  /** Where the recognizer saw it, in pixels along the line. */
  x: number;
}

/** In heights. On longer lines, a recognizer's attention takes ever more time and memory, and it drops letters. */
const LONGEST = 32;

/** For a recognizer of open width: that of the fewest windows that are not too long. */
export function windowWidth(lineWidth: number, height: number): number {
  const count = Math.ceil(lineWidth / (LONGEST * height));
  return Math.ceil((lineWidth + (count - 1) * 3 * height) / count);
}

/** Evenly spread, with the last at the line's end. Neighbors share room for about three square characters. */
export function windowStarts(lineWidth: number, { width, height }: Size): number[] {
  const rest = lineWidth - width;
  const moves = Math.ceil(rest / (width - Math.min(2.5 * height, width / 2)));
  return Array.from({ length: moves + 1 }, (_, move) => move && Math.round((rest * move) / moves));
}

/**
 * Joins two readings that overlap from `start` to `end`. Each is least sure near its own edge, so they are joined at a
 * letter near the middle that both have seen in the same place.
 */
export function joinWindows(left: Letter[], right: Letter[], start: number, end: number, height: number): Letter[] {
  const middle = (start + end) / 2;
  let best = {
    cost: Infinity,
    leftEnd: left.filter(({ x }) => x < middle).length,
    rightStart: right.filter(({ x }) => x < middle).length,
  };
  left.forEach((a, i) =>
    right.forEach((b, j) => {
      const shift = Math.abs(a.x - b.x);
      if (a.text !== b.text || a.text === ' ' || shift > height / 3) return;
      // A shift weighs more, so that one of a double letter is not taken for the other.
      const cost = Math.abs((a.x + b.x) / 2 - middle) + 4 * shift;
      if (cost < best.cost) best = { cost, leftEnd: i + 1, rightStart: j + 1 };
    }),
  );
  return [...left.slice(0, best.leftEnd), ...right.slice(best.rightStart)];
}
