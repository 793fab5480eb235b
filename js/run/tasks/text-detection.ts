// From a DB detector's map of probabilities to a box around each line, as PaddleOCR does it.
import type { Decoding, Size } from '../../recipe/types.js';
import { type Image, clamp, roundToEven } from '../image/image.js';
import type { Point } from '../image/warp.js';
import { outlinesOf } from '../ocr/outlines.js';
import { distance, grown, rowsOf, shortSideOf, smallestRectangle } from '../ocr/polygons.js';
import { type Answer, pictureMap } from './answer.js';
import type { Quad, TextRegion } from './types.js';

/** In pixels: of the marked core of a line, of its box in the map, and of its box in the picture. */
const LEAST_SIDE = { core: 3, grown: 5, final: 4 };
/** Boxes whose tops are nearer than this many pixels are on one line. */
const SAME_LINE = 10;

function markedPixels({ width, planes: [scores] }: Image, threshold: number, dilate?: boolean): Uint8Array {
  const marks = new Uint8Array(scores!.length);
  for (let i = 0; i < marks.length; i++) {
    if (scores![i]! <= threshold) continue;
    marks[i] = 1;
    if (!dilate) continue;
    const right = (i + 1) % width === 0 ? i : i + 1;
    marks[right] = marks[i + width] = marks[right + width] = 1;
  }
  return marks;
}

function meanWithin({ width, height, planes: [scores] }: Image, box: Quad): number {
  let [sum, count] = [0, 0];
  for (const [y, [first, last]] of rowsOf(box.map((corner) => corner.map(Math.trunc) as Point))) {
    if (y < 0 || y >= height) continue;
    for (let x = Math.max(first, 0); x <= Math.min(last, width - 1); x++, count++) sum += scores![y * width + x]!;
  }
  return count && sum / count;
}

/** Starts at the corner that is nearest to the picture's top left. */
function fromTopLeft(box: Quad): Quad {
  const sums = box.map(([x, y]) => x + y);
  const first = sums.indexOf(Math.min(...sums));
  return box.map((_, corner) => box[(first + corner) % 4]) as Quad;
}

function inReadingOrder(regions: TextRegion[]): TextRegion[] {
  const ordered: TextRegion[] = [];
  for (const region of regions.sort(({ box: [a] }, { box: [b] }) => a[1] - b[1] || a[0] - b[0])) {
    const [x, y] = region.box[0];
    const isToItsRight = ({ box: [corner] }: TextRegion) => Math.abs(corner[1] - y) < SAME_LINE && corner[0] > x;
    let place = ordered.length;
    while (place > 0 && isToItsRight(ordered[place - 1]!)) place--;
    ordered.splice(place, 0, region);
  }
  return ordered;
}

/** `map` covers the whole picture. If it holds bytes, 255 stands for 1. */
export function regionsIn(map: Image, { width, height }: Size, decoding: Decoding): TextRegion[] {
  const { pixelThreshold = 0.3, threshold = 0.6, unclipRatio = 1.5, dilate } = decoding;
  const one = map.isFloat ? 1 : 255;
  const inPicture = ([x, y]: Point): Point => [
    roundToEven((x / map.width) * width),
    roundToEven((y / map.height) * height),
  ];
  const withinPicture = ([x, y]: Point): Point => [clamp(x, 0, width - 1), clamp(y, 0, height - 1)];

  return outlinesOf(markedPixels(map, pixelThreshold * one, dilate), map.width).flatMap((outline) => {
    const core = smallestRectangle(outline);
    if (shortSideOf(core) < LEAST_SIDE.core) return [];
    const score = meanWithin(map, core) / one;
    if (score < threshold) return [];
    // The detector was taught to mark each line shrunk by an amount that goes with its area over its perimeter.
    const [across, down] = [distance(core[0], core[1]), distance(core[1], core[2])];
    const whole = smallestRectangle(grown(core, (unclipRatio * across * down) / (2 * (across + down))));
    if (shortSideOf(whole) < LEAST_SIDE.grown) return [];
    const box = fromTopLeft(whole.map(inPicture).map(withinPicture) as Quad);
    return shortSideOf(box) < LEAST_SIDE.final ? [] : [{ score, box }];
  });
}

export const textMapOf = (answer: Answer): Image =>
  pictureMap(answer, 'one plane of probabilities', ({ planes }) => planes.length === 1);

export const regionsOf = (answer: Answer): TextRegion[] =>
  inReadingOrder(regionsIn(textMapOf(answer), answer.frame.picture, answer.plan));
