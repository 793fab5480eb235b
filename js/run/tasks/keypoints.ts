import type { Size } from '../../recipe/types.js';
import { type Plane, indexOfMax } from '../image/image.js';
import type { Point } from '../image/warp.js';
import { type Answer, mapOf, refuseOutputs } from './answer.js';
import type { Keypoint } from './types.js';

const BLUR = [0.25, 0.5, 0.25];

/**
 * How far a heat map's true peak is from its hottest cell. As in PaddleDetection's DARK decoding, the peak is taken to
 * be a Gaussian, whose logarithm is a parabola that one Newton step climbs.
 */
function offsetOfPeak(heat: Plane, { width, height }: Size, x: number, y: number): Point {
  if (x < 2 || y < 2 || x >= width - 2 || y >= height - 2) return [0, 0];
  const cell = (column: number, row: number) => (column >= 0 && column < width && heat[row * width + column]) || 0;
  const at = (right: number, down: number) => {
    let sum = 0;
    BLUR.forEach((a, i) => BLUR.forEach((b, j) => (sum += a * b * cell(x + right + i - 1, y + down + j - 1))));
    return Math.log(Math.max(sum, 1e-10));
  };
  const dx = (at(1, 0) - at(-1, 0)) / 2;
  const dy = (at(0, 1) - at(0, -1)) / 2;
  const dxx = (at(2, 0) - 2 * at(0, 0) + at(-2, 0)) / 4;
  const dyy = (at(0, 2) - 2 * at(0, 0) + at(0, -2)) / 4;
  const dxy = (at(1, 1) - at(1, -1) - at(-1, 1) + at(-1, -1)) / 4;
  const determinant = dxx * dyy - dxy * dxy;
  return determinant === 0 ? [0, 0] : [(dxy * dy - dyy * dx) / determinant, (dxy * dx - dxx * dy) / determinant];
}

/** The model gives a heat map for each point of one figure. */
export function keypointsOf(answer: Answer): Keypoint[] {
  const { frame, outputs } = answer;
  const heat = outputs.find(({ shape }) => shape.length === 4);
  const maps = (heat && mapOf(heat, frame)) ?? refuseOutputs(answer, 'a heat map for each point');
  return maps.planes.map((plane) => {
    const hottest = indexOfMax(plane);
    const score = plane[hottest]!;
    const [column, row] = score > 0 ? [hottest % maps.width, Math.floor(hottest / maps.width)] : [0, 0];
    const [dx, dy] = offsetOfPeak(plane, maps, column, row);
    const x = (((column + dx) * frame.width) / maps.width - frame.left) / frame.scaleX;
    const y = (((row + dy) * frame.height) / maps.height - frame.top) / frame.scaleY;
    return { x, y, score };
  });
}
