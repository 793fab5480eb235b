// Finds the lines of a picture of any size. The first look takes in all of it, at the scale that suits its letters if
// that is not too large. Closer looks follow only where letters are left that were too small to be seen.
import type { Backend } from '../backend.js';
import { clamp } from '../image/image.js';
import type { Pyramid } from '../image/pyramid.js';
import type { Plan } from '../tasks/plan.js';
import type { Box, Quad } from '../tasks/types.js';
import { areaOf, boundsOf, holds, longSideOf, lying, overlapOf } from './boxes.js';
import { perspectiveOf } from './crop.js';
import { type Mark, marksIn, unevenCells } from './marks.js';
import { aroundItsMarks, joined, marksWithin } from './mending.js';
import { shortSideOf } from './polygons.js';
import { detectIn } from './tiles.js';

/** The pixels of an overview: as many as PaddleOCR gives to a photo. */
const OVERVIEW = 960 * 720;
/** The sizes of a mark in the detector's pixels: that which is aimed at, and the least at which it is surely seen. */
const MARK = { best: 11, least: 7 };
/** In the detector's pixels, for a line without marks. One that is lower may lack its ends, or be several. */
const LEAST_HEIGHT = 13;
const LARGEST_SCALE = 1.5;

/** The size that most of the text has. Long marks count for more than dots and specks, but a table's rules not for all. */
function usualSize(marks: Mark[]): number {
  let rest = 0.4 * marks.reduce((sum, { length }) => sum + Math.sqrt(length), 0);
  return [...marks].sort((a, b) => a.size - b.size).find(({ length }) => (rest -= Math.sqrt(length)) <= 0)!.size;
}

const scaleFor = (marks: Mark[]) => MARK.best / usualSize(marks);
const holdsMiddle = (a: Quad, b: Quad) => [0.3, 0.7].some((v) => holds(a, perspectiveOf(b)(0.5, v)));
const meet = (a: Quad, b: Quad) =>
  areaOf(overlapOf(boundsOf(a), boundsOf(b))) > 0 && (holdsMiddle(a, b) || holdsMiddle(b, a));

function firstScale(marks: Mark[], overview: number): number {
  const wanted = Math.min(Math.max(scaleFor(marks), Math.min(overview, 1) / 3), clamp(overview / 2, 1, LARGEST_SCALE));
  // Where a closer look must follow anyway, the first is only for large print.
  return wanted <= 1.5 * overview ? wanted : Math.min(0.6 * overview, 1);
}

export async function findLines(detector: Backend, plan: Plan, pyramid: Pyramid): Promise<Quad[]> {
  const picture = pyramid(1).image;
  const overview = Math.sqrt(OVERVIEW / (picture.width * picture.height));
  const all = marksIn(pyramid, MARK.best / Math.min(2 * overview, 1));
  const mended = (boxes: Quad[]) => joined(boxes).map((box) => aroundItsMarks(box, all));
  let marks = all;
  let scale = marks.length > 0 ? firstScale(marks, overview) : Math.min(overview, 1);
  const { image, factor } = pyramid(scale);
  let areas = unevenCells(image).map((cell) => cell.map((side) => side / factor) as Box);
  let [sure, unsure]: [Quad[], Quad[]] = [[], []];

  for (;;) {
    const seen = (await detectIn(detector, plan, pyramid, areas, scale)).map(lying);
    // Noise that hides all marks may hide the lines too, and shrinking evens it out.
    if (seen.length + marks.length + sure.length + unsure.length === 0)
      return mended(await detectIn(detector, plan, pyramid, areas, scale / 2));
    // Of a line that was found before, this look may have taken in only a part, or more.
    const found = seen.filter((box) => !sure.some((old) => meet(old, box) && 1.2 * longSideOf(old) > longSideOf(box)));
    const stands = (old: Quad) => !found.some((box) => meet(old, box));
    [sure, unsure] = [sure.filter(stands), unsure.filter(stands)];
    if (scale > 0.9) return mended([...sure, ...unsure, ...found]);

    const isSmall = ({ size }: Mark) => size * scale < MARK.least;
    const explained = new Set<Mark>();
    const again: Mark[] = [];
    for (const box of found) {
      const own = marksWithin(box, marks);
      // Small print that is seen from afar gives boxes too, but they are far too high, or hold a whole paragraph.
      const isSure = own.length > 0 ? usualSize(own) * scale >= MARK.least : shortSideOf(box) * scale >= LEAST_HEIGHT;
      (isSure ? sure : unsure).push(box);
      if (isSure) own.forEach((mark) => explained.add(mark));
      else if (own.length === 0)
        again.push({ bounds: boundsOf(box), size: shortSideOf(box) / 2, length: longSideOf(box) });
    }
    marks = marks.filter((mark) => !explained.has(mark));
    // A detector may overlook a digit that stands alone. Many marks that are left over are not text, though.
    const near = marks.filter(({ size }) => size * scale < 1.5 * MARK.best);
    const left = [...(near.length < explained.size / 2 + 5 ? near : near.filter(isSmall)), ...again];
    if (left.length === 0) return mended([...sure, ...unsure]);
    // The larger letters of a line must be seen with its small ones.
    areas = [...near, ...again].map(({ bounds }) => bounds);
    areas.push(...unsure.map(boundsOf));
    scale = clamp(Math.min(scaleFor(left), 1), Math.min(1.5 * scale, 1), 4 * scale);
  }
}
