// Convex polygons. Their corners go clockwise as seen on the screen, where y grows downward.
import type { Point } from '../image/warp.js';
import type { Quad } from '../tasks/types.js';

export const distance = (a: Point, b: Point): number => Math.hypot(a[0] - b[0], a[1] - b[1]);

export const shortSideOf = ([a, b, , d]: Quad): number => Math.min(distance(a, b), distance(a, d));

const edgesOf = (corners: Point[]) => corners.map((from, i) => [from, corners[(i + 1) % corners.length]!] as const);

/** The unit vector from one point to another. */
function direction(from: Point, to: Point): Point {
  const length = distance(from, to);
  return length === 0 ? [1, 0] : [(to[0] - from[0]) / length, (to[1] - from[1]) / length];
}

function convexHull(points: Point[]): Point[] {
  const turn = (a: Point, b: Point, c: Point) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
  const half = (sorted: Point[]) => {
    const chain: Point[] = [];
    for (const point of sorted) {
      while (chain.length > 1 && turn(chain[chain.length - 2]!, chain[chain.length - 1]!, point) <= 0) chain.pop();
      chain.push(point);
    }
    return chain.slice(0, -1);
  };
  const sorted = [...points].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [...half(sorted), ...half(sorted.reverse())];
}

/** The rectangle of least area around two or more points. One of its sides lies along an edge of their hull. */
export function smallestRectangle(points: Point[]): Quad {
  const hull = convexHull(points);
  const rectangles = edgesOf(hull).map(([from, to]) => {
    const [cos, sin] = direction(from, to);
    const along = hull.map(([x, y]) => x * cos + y * sin);
    const across = hull.map(([x, y]) => y * cos - x * sin);
    const [u0, u1, v0, v1] = [Math.min(...along), Math.max(...along), Math.min(...across), Math.max(...across)];
    // Rounding keeps a corner that is a whole number from being cut to the one below.
    const corner = (u: number, v: number): Point => [Math.fround(u * cos - v * sin), Math.fround(u * sin + v * cos)];
    const corners: Quad = [corner(u0, v0), corner(u1, v0), corner(u1, v1), corner(u0, v1)];
    return { area: (u1 - u0) * (v1 - v0), corners };
  });
  return rectangles.reduce((best, each) => (each.area < best.area ? each : best)).corners;
}

/** The first and last column that a polygon with whole corners covers in each row, its outline included. */
export function rowsOf(corners: Point[]): Map<number, [first: number, last: number]> {
  const rows = new Map<number, [number, number]>();
  for (const [[x0, y0], [x1, y1]] of edgesOf(corners)) {
    const steps = Math.max(Math.abs(x1 - x0), Math.abs(y1 - y0), 1);
    for (let step = 0; step <= steps; step++) {
      const x = Math.round(x0 + ((x1 - x0) * step) / steps);
      const y = Math.round(y0 + ((y1 - y0) * step) / steps);
      const [first, last] = rows.get(y) ?? [x, x];
      rows.set(y, [Math.min(first, x), Math.max(last, x)]);
    }
  }
  return rows;
}

/** How far the chords of a rounded corner may be from its arc, in pixels. */
const ARC_TOLERANCE = 0.25;

/**
 * The outline at `margin` around a polygon, with round corners. PaddleOCR has the Clipper library do this, in whole
 * numbers. Its boxes come out a pixel apart unless we round at the same places, and that can change what is read.
 */
export function grown(polygon: Point[], margin: number): Point[] {
  const edges = edgesOf(polygon.map((corner) => corner.map(Math.trunc) as Point));
  const normals = edges.map(([from, to]) => Math.atan2(from[0] - to[0], to[1] - from[1]));
  const chordAngle = Math.max(2 * Math.acos(1 - ARC_TOLERANCE / Math.max(margin, 1)), 2 / margin);
  return edges.flatMap(([, [x, y]], edge) => {
    const [start, end] = [normals[edge]!, normals[(edge + 1) % edges.length]!];
    const sweep = (end - start + 2 * Math.PI) % (2 * Math.PI);
    const chords = Math.max(Math.round(sweep / chordAngle), 1);
    const angles = [...Array.from({ length: chords }, (_, chord) => start + chord * chordAngle), end];
    return angles.map((angle): Point => [
      Math.round(x + margin * Math.cos(angle)),
      Math.round(y + margin * Math.sin(angle)),
    ]);
  });
}
