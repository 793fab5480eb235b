// Cuts a line out of a picture, and sets it level.
import { CUBIC } from '../image/filters.js';
import { type Image, redraw } from '../image/image.js';
import { type Point, warp } from '../image/warp.js';
import type { Quad } from '../tasks/types.js';
import { distance } from './polygons.js';

/** A box that is this many times higher than wide holds a line that runs up or down. */
const UPRIGHT = 1.5;

/** The perspective that takes the corners of the unit square to those of the box. */
function perspectiveOf([[x0, y0], [x1, y1], [x2, y2], [x3, y3]]: Quad): (u: number, v: number) => Point {
  const [skewX, skewY] = [x0 - x1 + x2 - x3, y0 - y1 + y2 - y3];
  const determinant = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2) || Infinity;
  const g = (skewX * (y3 - y2) - skewY * (x3 - x2)) / determinant;
  const h = (skewY * (x1 - x2) - skewX * (y1 - y2)) / determinant;
  return (u, v) => {
    const [w1, w3, w0] = [u * (1 + g), v * (1 + h), 1 - u - v];
    const sum = w0 + w1 + w3;
    return [(w0 * x0 + w1 * x1 + w3 * x3) / sum, (w0 * y0 + w1 * y1 + w3 * y3) / sum];
  };
}

export function lineIn(image: Image, box: Quad): Image {
  const [a, b, c, d] = box;
  const width = Math.floor(Math.max(distance(a, b), distance(c, d)));
  const height = Math.floor(Math.max(distance(a, d), distance(b, c)));
  const at = perspectiveOf(box);
  return height >= UPRIGHT * width
    ? warp(image, { width: height, height: width }, (x, y) => at((width - 1 - y) / width, x / height), CUBIC, 'edge')
    : warp(image, { width, height }, (x, y) => at(x / width, y / height), CUBIC, 'edge');
}

export const upsideDown = (line: Image): Image =>
  redraw(line, line, (source, target) => {
    target.set(source);
    target.reverse();
  });
