// The order in which a person reads a page's lines: columns of prose one after another, and all else row by row.
import { quantileOf } from '../image/image.js';
import type { Box, Quad } from '../tasks/types.js';
import { boundsOf, boundsOfAll, groupsAlong, pageAngleOf, rotated } from './boxes.js';
import { IDEOGRAPH, RIGHT_TO_LEFT } from './reading.js';
import { cutBefore } from './words.js';

interface Line {
  text: string;
  box: Quad;
}

/** A line on the page once that is upright. */
interface Item<Own = Line> {
  line: Own;
  /** Its middle half from top to bottom, since the boxes of neighboring rows overlap. */
  bounds: Box;
  y: number;
  height: number;
}

/** A line of prose has at least this many letters, and fills this share of its column. */
const PROSE = { letters: 16, fill: 0.6 };
/** In heights of a line: a gap that parts a heading or a footer from the columns. */
const FAR = 3;
/** So many rows may go by before columns show, or show again. */
const PATIENCE = 6;
/** A step from row to row that is this many times the usual one starts a paragraph. */
const PARAGRAPH = 1.35;

function itemsOf<Own extends Line>(lines: readonly Own[]): Item<Own>[] {
  const angle = pageAngleOf(lines.map(({ box }) => box));
  const isMirrored = 2 * lines.filter(({ text }) => RIGHT_TO_LEFT.test(text)).length > lines.length;
  return lines.map((line) => {
    const [left, top, right, bottom] = boundsOf(line.box.map((corner) => rotated(corner, -angle)));
    const [y, height] = [(top + bottom) / 2, bottom - top];
    // The detector's margins may close a narrow gutter.
    const margin = Math.min(height, right - left) / 8;
    const [start, end] = isMirrored ? [-right, -left] : [left, right];
    return { line, y, height, bounds: [start + margin, y - height / 4, end - margin, y + height / 4] };
  });
}

const widthOf = ([left, , right]: Box) => right - left;
const lettersIn = (text: string) => text.length + text.split(IDEOGRAPH).length - 1;

function isProse(column: Item[]): boolean {
  const least = PROSE.fill * widthOf(boundsOfAll(column));
  const full = column.filter(({ line, bounds }) => lettersIn(line.text) >= PROSE.letters && widthOf(bounds) >= least);
  const total = (items: Item[]) => items.reduce((sum, { bounds }) => sum + widthOf(bounds), 0);
  return full.length > 1 && 2 * total(full) > total(column);
}

function areColumns(bands: Item[][]): boolean {
  const columns = groupsAlong(bands.flat(), 0);
  return columns.length > 1 && columns.every(isProse);
}

function rowsOf<Own>(band: Item<Own>[]): Item<Own>[][] {
  const rows: Item<Own>[][] = [];
  for (const item of band.sort((a, b) => a.bounds[0] - b.bounds[0])) {
    // Each row is followed from its last line, so it may bend, as in a photo.
    const offBy = (row: Item<Own>[]) => {
      const { y, height, bounds } = row[row.length - 1]!;
      const isBeside = item.bounds[0] > bounds[2] - Math.min(height, item.height);
      return isBeside ? Math.abs(y - item.y) / (height + item.height) : Infinity;
    };
    const [nearest] = rows.filter((row) => offBy(row) < 0.25).sort((a, b) => offBy(a) - offBy(b));
    if (nearest) nearest.push(item);
    else rows.push([item]);
  }
  return rows.sort((a, b) => a[0]!.y - b[0]!.y);
}

/** Each block is a list of rows. */
function blocksOf<Own extends Line>(items: Item<Own>[]): Item<Own>[][][] {
  const bands = groupsAlong(items, 1);
  const far = FAR * quantileOf(items.map(({ height }) => height));
  const isApart = (i: number) => boundsOfAll(bands[i]!)[1] - boundsOfAll(bands[i - 1]!)[3] > far;
  const blocks: Item<Own>[][][] = [];
  let done = 0;
  const addRows = (end: number) => end > done && blocks.push(bands.slice(done, end).flatMap(rowsOf));

  for (let start = 0; start < bands.length; start = Math.max(start + 1, done)) {
    if (start + 1 < bands.length && bands[start]!.length < 4 && isApart(start + 1)) continue;
    let end = start;
    for (let i = start; i < Math.min(end + PATIENCE, bands.length); i++) {
      const belongs =
        (i === end && i > start && !isApart(i)) ||
        groupsAlong(bands.slice(Math.max(end, i - 1), i + 1).flat(), 0).length > 1;
      if (belongs && areColumns(bands.slice(start, i + 1))) end = i + 1;
    }
    if (end === start) continue;
    // One column may begin higher than the others.
    while (start > done && !isApart(start) && areColumns(bands.slice(start - 1, end))) start--;
    addRows(start);
    blocks.push(...groupsAlong(bands.slice(start, end).flat(), 0).flatMap(blocksOf));
    done = end;
  }
  addRows(bands.length);
  return blocks;
}

export const inReadingOrder = <Own extends Line>(lines: readonly Own[]): Own[] =>
  blocksOf(itemsOf(lines))
    .flat(2)
    .map(({ line }) => line);

function rowText(row: Item[]): string {
  const cells = cutBefore(row, ({ bounds, height }, last) => bounds[0] - last.bounds[2] > 0.75 * height);
  return cells.map((cell) => cell.map(({ line }) => line.text).join(' ')).join('\t');
}

function paragraphsOf(rows: Item[][]): string[] {
  const steps = rows.slice(1).map((row, i) => row[0]!.y - rows[i]![0]!.y);
  const height = quantileOf(rows.map(([first]) => first!.height));
  const usual = Math.min(quantileOf(steps, 0.3), FAR * height);
  const paragraphs = cutBefore(rows, ([own], [last]) => own!.y - last!.y > PARAGRAPH * usual);
  return paragraphs.map((paragraph) => paragraph.map(rowText).join('\n'));
}

/** The text of a page, with an empty line between paragraphs and columns, and a tab between the cells of a row. */
export const pageText = (lines: readonly Line[]): string => blocksOf(itemsOf(lines)).flatMap(paragraphsOf).join('\n\n');
