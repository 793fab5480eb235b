// What a line's pixels show of its text, without a model.
import { type Image, brightnessOf, quantileOf } from '../image/image.js';

export interface Ink {
  /** The blank stretches, from the left. A recognizer often reads across one as if it were not there. */
  gaps: [start: number, end: number][];
  /** From the top of the highest letter to the bottom of the lowest. */
  height: number;
  /** Without the margins and the wide gaps. */
  length: number;
  /** How many strokes a line along the middle crosses. */
  strokes: number;
}

/** Ink differs from the ground by this share of the line's contrast. */
const INK = 0.35;
/** Ink that covers this share of a row or a column is a rule of a table. */
const RULE = 0.9;

export function inkIn(line: Image): Ink {
  const { width, height } = line;
  const gray = brightnessOf(line);
  // Bold type may cover most of its box, but not most of the box's top and bottom.
  const edge = Math.ceil(height / 8) * width;
  const ground = quantileOf([...gray.subarray(0, edge), ...gray.subarray(-edge)]);
  const least = INK * Math.max(ground - quantileOf(gray, 0.01), quantileOf(gray, 0.99) - ground);
  const isInk = (x: number, y: number) => Math.abs(gray[y * width + x]! - ground) > least;
  const inkOf = (length: number, at: (i: number) => boolean) => {
    let count = 0;
    for (let i = 0; i < length; i++) if (at(i)) count++;
    return count;
  };
  const isRule = Array.from({ length: width }, (_, x) => inkOf(height, (y) => isInk(x, y)) > RULE * height);
  function isText(y: number) {
    const count = inkOf(width, (x) => !isRule[x] && isInk(x, y));
    return count > 0 && count < RULE * width;
  }
  // From the middle outward, so that what reaches in from other lines is left out.
  let [top, bottom] = [height >> 1, height >> 1];
  while (top > 0 && isText(top - 1)) top--;
  while (bottom < height && isText(bottom)) bottom++;

  const gaps: Ink['gaps'] = [];
  let length = width;
  for (let x = 0, start = 0; x <= width; x++) {
    if (x < width && (isRule[x] || inkOf(bottom - top, (y) => isInk(x, top + y)) === 0)) continue;
    if (x > start) gaps.push([start, x]);
    length -= Math.max(x - start - height / 4, 0);
    start = x + 1;
  }
  const middle = (top + bottom) >> 1;
  const strokes = inkOf(width - 1, (x) => isInk(x + 1, middle) && !isInk(x, middle));
  return { gaps, height: Math.max(bottom - top, height / 2), length, strokes };
}
