// Draws an answer on the picture, and lists it in words.
import type { Keypoint, Pixels, ScoredClass, Tensor } from 'paddlejs-opt/run';
import { type Child, h, withWidth } from '../dom.js';
import { formatNumber } from '../format.js';
import { t } from '../i18n/index.js';
import type { Answer } from './job.js';
import { canvasOf } from './picture.js';
import { preview } from './preview.js';

const MOST_LISTED = 12;
/** Colours that differ from their neighbours in the list, and are dark enough for white text. */
const COLOURS = ['#d6204b', '#0a7d5c', '#3b49df', '#b35900', '#8a2be2', '#00759e', '#a3127d', '#5c6b00'];

type Pen = CanvasRenderingContext2D;
type Outline = { corners: readonly (readonly number[])[]; colour: string; caption?: string };

const colourOf = (index: number) => COLOURS[index % COLOURS.length]!;
const nameOf = ({ index, label }: Omit<ScoredClass, 'score'>) => label ?? t.trial.class(index);

/** Lines and letters keep their size on the screen, whatever the picture's. */
const unitOf = ({ canvas }: Pen) => Math.max(canvas.width, canvas.height) / 200;

const outlining = (outlines: Outline[]) => (pen: Pen) => {
  const unit = unitOf(pen);
  pen.lineWidth = unit;
  pen.font = `600 ${7 * unit}px system-ui, sans-serif`;
  // The best comes first, and is drawn last so that it lies on top.
  for (const { corners, colour, caption } of [...outlines].reverse()) {
    pen.strokeStyle = pen.fillStyle = colour;
    pen.beginPath();
    for (const [x, y] of corners) pen.lineTo(x!, y!);
    pen.closePath();
    pen.stroke();
    if (!caption) continue;
    const [left, bottom] = [Math.max(corners[0]![0]! - unit / 2, 0), Math.max(corners[0]![1]!, 9 * unit)];
    pen.fillRect(left, bottom - 9 * unit, pen.measureText(caption).width + 4 * unit, 9 * unit);
    pen.fillStyle = '#fff';
    pen.fillText(caption, left + 2 * unit, bottom - 2 * unit);
  }
};

const dotting = (keypoints: Keypoint[]) => (pen: Pen) => {
  pen.strokeStyle = '#fff';
  pen.lineWidth = unitOf(pen) / 2;
  keypoints.forEach(({ x, y }, index) => {
    pen.fillStyle = colourOf(index);
    pen.beginPath();
    pen.arc(x, y, 2.5 * unitOf(pen), 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
  });
};

/** Class 0 is taken to be the background, and stays as it is. */
function tinted(picture: ImageData, mask: Uint16Array): Pixels<Uint8ClampedArray> {
  const tints = COLOURS.map((colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16)));
  const data = picture.data.map((value, index) => {
    const tint = mask[index >> 2] ? tints[mask[index >> 2]! % tints.length]![index % 4] : undefined;
    return tint === undefined ? value : (value + tint) / 2;
  });
  return { width: picture.width, height: picture.height, data };
}

function cutOut({ width, height, data }: ImageData, opacity: Float32Array): Pixels<Uint8ClampedArray> {
  return { width, height, data: data.map((value, index) => (index % 4 === 3 ? 255 * opacity[index >> 2]! : value)) };
}

function shares(mask: Uint16Array, labels?: readonly string[]): [string, number][] {
  const counts = new Map<number, number>();
  for (const index of mask) counts.set(index, (counts.get(index) ?? 0) + 1);
  return [...counts]
    .sort((a, b) => b[1] - a[1])
    .map(([index, count]) => [nameOf({ index, label: labels?.[index] }), count / mask.length]);
}

function scoreList(rows: [name: string, score: number][], most = MOST_LISTED): HTMLElement {
  if (rows.length === 0) return h('p', 'muted', t.trial.nothingFound);
  const full = Math.max(1, ...rows.slice(0, most).map(([, score]) => score));
  const row = ([name, score]: [string, number]) =>
    h(
      'li',
      {},
      h('span', {}, name),
      h('span', {}, withWidth(h('span', 'bar after'), Math.max(score, 0) / full)),
      formatNumber(score),
    );
  return h(
    'ol',
    'scores',
    ...rows.slice(0, most).map(row),
    rows.length > most && h('li', 'muted', t.more(rows.length - most)),
  );
}

const numbers = (outputs: Tensor[]): Child[] =>
  outputs.flatMap((output) => [outputs.length > 1 && h('code', {}, output.name), preview(output)]);

export function drawing(answer: Answer, picture: ImageData): Child[] {
  const shown = (pixels: Pixels<Uint8ClampedArray>, draw?: (pen: Pen) => void) =>
    canvasOf(pixels, t.trial.answerPicture, draw);
  const named = (each: ScoredClass): [string, number] => [nameOf(each), each.score];
  switch (answer.task) {
    case 'classify':
    case 'text-direction':
      return [shown(picture), scoreList(answer.classes.map(named))];
    case 'detect': {
      const outlines = answer.boxes.map(({ box: [left, top, right, bottom], ...each }) => ({
        corners: [
          [left, top],
          [right, top],
          [right, bottom],
          [left, bottom],
        ],
        colour: colourOf(each.index),
        caption: `${nameOf(each)}: ${each.score.toFixed(2)}`,
      }));
      return [shown(picture, outlining(outlines)), scoreList(answer.boxes.map(named))];
    }
    case 'segment':
      return [shown(tinted(picture, answer.mask.data)), scoreList(shares(answer.mask.data, answer.labels))];
    case 'matte':
      return [shown(cutOut(picture, answer.matte.data))];
    case 'keypoints': {
      const rows = answer.keypoints.map(({ score }, index): [string, number] => [t.trial.point(index), score]);
      return [shown(picture, dotting(answer.keypoints)), scoreList(rows)];
    }
    case 'picture':
      return [shown(answer.picture)];
    case 'text-detection': {
      const outlines = answer.regions.map(({ box }) => ({ corners: box, colour: colourOf(0) }));
      const rows = answer.regions.map(({ score }, index): [string, number] => [t.trial.line(index + 1), score]);
      return [shown(picture, outlining(outlines)), scoreList(rows)];
    }
    case 'text-recognition':
      return [shown(picture), scoreList(answer.text ? [[answer.text, answer.score]] : [])];
    case 'read': {
      const outlines = answer.lines.map(({ box }) => ({ corners: box, colour: colourOf(0) }));
      return [
        shown(picture, outlining(outlines)),
        scoreList(
          answer.lines.map(({ text, score }) => [text, score]),
          Infinity,
        ),
      ];
    }
    case 'run':
      return numbers(answer.outputs);
  }
}
