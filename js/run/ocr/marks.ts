// Finds what may be letters, and how large they are, without a model. That tells where to detect, and at what scale.
import { type Image, brightnessOf, quantileOf } from '../image/image.js';
import type { Pyramid } from '../image/pyramid.js';
import type { Box } from '../tasks/types.js';
import { forEachPatch } from './outlines.js';

export interface Mark {
  bounds: Box;
  /** Its shorter side: about the width of a letter, or the height of a word whose letters touch. */
  size: number;
  /** Its longer side. */
  length: number;
}

/** The least step in brightness that is an edge: in levels, and as a multiple of the usual step, which is noise. */
const EDGE = { least: 12, overNoise: 4, most: 30 };
/** In pixels, edges included. What is smaller is a speck. */
const LEAST_SIDE = { short: 5, long: 7 };
/** A patch this many times longer than wide is a rule or the edge of a sheet, if it is thin or solid. */
const RULE = { length: 30, fill: 0.75 };
/** A patch this large, whose rows cross this many edges in the length of its short side, is a texture or lines that touch. */
const BUSY = { side: 48, crossings: 12, fill: 0.25 };

/** 1 for an edge, and 2 for a clear one. Where noise would hide them, they are those of a copy of half the size. */
function edgesOf(pyramid: Pyramid, scale = 1): { edges: Uint8Array; width: number; factor: number } {
  const { image, factor } = pyramid(scale);
  const { width } = image;
  const gray = brightnessOf(image);
  const stepAt = (i: number) =>
    Math.max(Math.abs(gray[i + 1]! - gray[i - 1]!), Math.abs(gray[i + width]! - gray[i - width]!));
  const inner = Math.max(gray.length - 2 * width, 0);
  // The golden ratio spreads the samples over rows and columns alike.
  const samples = Array.from({ length: 999 }, (_, k) => stepAt(width + Math.floor(((k * 0.618034) % 1) * inner)) || 0);
  const least = Math.max(EDGE.least, EDGE.overNoise * quantileOf(samples, 0.35));
  if (least > EDGE.most && scale === 1) return edgesOf(pyramid, 1 / 2);
  const edges = new Uint8Array(gray.length);
  for (let row = width; row < width + inner; row += width) {
    for (let i = row + 1; i < row + width - 1; i++) {
      const step = stepAt(i);
      if (step > least) edges[i] = step > 1.5 * least ? 2 : 1;
    }
  }
  return { edges, width, factor };
}

/** The short side of a rectangle with the same spread, at whatever angle that lies. */
function thicknessOf(runs: number[]): number {
  let [count, sumX, sumY, xx, yy, xy] = [0, 0, 0, 0, 0, 0];
  for (let i = 0; i < runs.length; i += 3) {
    const [length, x, y] = [runs[i + 1]! - runs[i]! + 1, (runs[i]! + runs[i + 1]!) / 2, runs[i + 2]!];
    count += length;
    sumX += length * x;
    sumY += length * y;
    xx += length * (x * x + (length * length) / 12);
    yy += length * (y * y + 1 / 12);
    xy += length * x * y;
  }
  const [across, down, both] = [xx - sumX ** 2 / count, yy - sumY ** 2 / count, xy - (sumX * sumY) / count];
  return Math.sqrt((6 * (across + down - Math.hypot(across - down, 2 * both))) / count);
}

/** `busySize` is taken for the size of the letters that a busy patch may hide. */
export function marksIn(pyramid: Pyramid, busySize: number): Mark[] {
  const marks: Mark[] = [];
  const { edges, width, factor } = edgesOf(pyramid);
  forEachPatch(edges, width, 2, (runs) => {
    let [left, top, right, bottom, count] = [Infinity, Infinity, 0, 0, 0];
    for (let i = 0; i < runs.length; i += 3) {
      left = Math.min(left, runs[i]!);
      right = Math.max(right, runs[i + 1]! + 1);
      top = Math.min(top, runs[i + 2]!);
      bottom = Math.max(bottom, runs[i + 2]! + 1);
      count += runs[i + 1]! - runs[i]! + 1;
    }
    const [short, long] = [
      Math.min(right - left, bottom - top, 1.15 * thicknessOf(runs)),
      Math.max(right - left, bottom - top),
    ];
    if (short < LEAST_SIDE.short || long < LEAST_SIDE.long) return;
    if (long > RULE.length * short && (short < LEAST_SIDE.long || count > RULE.fill * short * long)) return;
    const area = (right - left) * (bottom - top);
    const isBusy = short > BUSY.side && count > BUSY.fill * area && (runs.length / 3) * short > BUSY.crossings * area;
    const bounds = [left, top, right, bottom].map((side) => side / factor) as Box;
    marks.push({ bounds, size: Math.min(short / factor, isBusy ? busySize : Infinity), length: long / factor });
  });
  return marks;
}

const CELL = 16;
const FLAT = 10;

/** The cells of a grid that are not of one flat color. */
export function unevenCells({ width, height, planes }: Image): Box[] {
  const cells: Box[] = [];
  for (let top = 0; top < height; top += CELL) {
    for (let left = 0; left < width; left += CELL) {
      const [right, bottom] = [Math.min(left + CELL + 1, width), Math.min(top + CELL + 1, height)];
      const isUneven = planes.some((plane) => {
        const first = plane[top * width + left]!;
        for (let y = top; y < bottom; y++) {
          for (let x = left; x < right; x++) if (Math.abs(plane[y * width + x]! - first) > FLAT) return true;
        }
        return false;
      });
      if (isUneven) cells.push([left, top, right, bottom]);
    }
  }
  return cells;
}
