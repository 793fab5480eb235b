// A graph with its geometry, and how it is painted. Only what is in view is drawn, so a frame's cost does not
// depend on the size of the model.
import { formatShape } from '../format.js';
import { t } from '../i18n/index.js';
import { inWorker } from '../work/client.js';
import { type DiagramNode, isTerminal, titleOf } from './diagram.js';
import type { Point } from './layout.js';

export interface Rect {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Box extends Rect, Point {
  node: DiagramNode;
  title: string;
  subtitle: string;
}

export interface Scene {
  /** In the order of the nodes. */
  boxes: Box[];
  wires: (Rect & { points: Point[] })[];
  bounds: Rect;
}

export interface Emphasis {
  selected?: DiagramNode;
  /** The selected node, and the nodes that became the same op. */
  related: ReadonlySet<DiagramNode>;
  /** While there is a search, all else is faint. */
  found?: ReadonlySet<DiagramNode>;
}

const HEIGHT = 42;
const TITLE_FONT = '600 13px system-ui, sans-serif';
const SUBTITLE_FONT = '11px system-ui, sans-serif';
const SMALLEST_TEXT_ZOOM = 0.35;

const shortened = (text: string) => (text.length > 36 ? `${text.slice(0, 35)}…` : text);

export const overlap = (a: Rect, b: Rect): boolean =>
  a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom;

export const rectAt = ({ x, y }: Point, width = 0, height = 0): Rect => ({
  left: x - width / 2,
  top: y - height / 2,
  right: x + width / 2,
  bottom: y + height / 2,
});

export const union = (rects: Rect[]): Rect =>
  rects.reduce((a, b) => ({
    left: Math.min(a.left, b.left),
    top: Math.min(a.top, b.top),
    right: Math.max(a.right, b.right),
    bottom: Math.max(a.bottom, b.bottom),
  }));

export async function sceneOf(nodes: DiagramNode[], signal: AbortSignal): Promise<Scene> {
  const ruler = document.createElement('canvas').getContext('2d')!;
  ruler.font = TITLE_FONT;
  const labels = nodes.map((node) => {
    const [title, tensor] = [shortened(titleOf(node)), node.outputs[0] ?? node.inputs[0]];
    const shape = tensor ? shortened(formatShape(tensor.shape)) : '';
    const subtitle = node.inside.length > 0 ? t.graphs.holds(node.inside.length) : shape;
    return { node, title, subtitle, width: Math.max(ruler.measureText(title).width, 6.5 * subtitle.length, 60) + 28 };
  });
  const sizes = labels.map(({ width }) => ({ width, height: HEIGHT }));
  const edges = nodes.flatMap((node) => node.producers.map(({ index }): [number, number] => [index, node.index]));
  const { centres, bends } = await inWorker({ signal }, 'layOut', { sizes, edges });

  const boxes = centres.map((centre, index) => {
    const { width, ...label } = labels[index]!;
    return { ...label, ...centre, ...rectAt(centre, width, HEIGHT) };
  });
  const wires = edges.map(([from, to], index) => {
    const [start, end] = [boxes[from]!, boxes[to]!];
    const points = [{ x: start.x, y: start.bottom }, ...bends[index]!, { x: end.x, y: end.top }];
    return { points, ...union(points.map((point) => rectAt(point))) };
  });
  return { boxes, wires, bounds: union([...boxes, ...wires]) };
}

/** Passes near the inner points, which rounds the corners. */
function traceWire(pen: CanvasRenderingContext2D, points: Point[]): void {
  const [start, end] = [points[0]!, points.at(-1)!];
  pen.moveTo(start.x, start.y);
  for (let index = 1; index < points.length - 1; index++) {
    const [bend, next] = [points[index]!, points[index + 1]!];
    const stop = next === end ? end : { x: (bend.x + next.x) / 2, y: (bend.y + next.y) / 2 };
    pen.quadraticCurveTo(bend.x, bend.y, stop.x, stop.y);
  }
  pen.lineTo(end.x, end.y);
}

type Palette = (name: string) => string;

const toneOf = (node: DiagramNode) => (node.faults.length > 0 ? 'error' : isTerminal(node) ? 'terminal' : node.mark);

function paintBox(pen: CanvasRenderingContext2D, box: Box, { selected, related }: Emphasis, colour: Palette): void {
  const { mark } = box.node;
  const tone = toneOf(box.node);
  pen.beginPath();
  pen.roundRect(box.left, box.top, box.right - box.left, HEIGHT, isTerminal(box.node) ? HEIGHT / 2 : 8);
  if (related.has(box.node)) {
    pen.setLineDash([]);
    pen.strokeStyle = colour('halo');
    pen.lineWidth = 12;
    pen.stroke();
  }
  pen.fillStyle = colour(`${tone}-soft`);
  pen.fill();
  // The outline differs too, for those who cannot tell the colours apart.
  pen.setLineDash(mark === 'removed' ? [5, 4] : mark === 'added' ? [1.5, 2.5] : []);
  pen.strokeStyle = colour(box.node === selected && tone !== 'error' ? 'text' : tone);
  pen.lineWidth = tone === 'error' ? 4 : box.node === selected ? 2.5 : mark === 'kept' ? 1 : 1.6;
  pen.stroke();
}

function paintLabel(pen: CanvasRenderingContext2D, { title, subtitle, x, y }: Box, colour: Palette): void {
  pen.font = TITLE_FONT;
  pen.fillStyle = colour('text');
  pen.fillText(title, x, y - 2);
  pen.font = SUBTITLE_FONT;
  pen.fillStyle = colour('muted');
  pen.fillText(subtitle, x, y + 13);
}

export function paint(pen: CanvasRenderingContext2D, scene: Scene, view: Rect, zoom: number, emphasis: Emphasis): void {
  const style = getComputedStyle(pen.canvas);
  const colour: Palette = (name) => style.getPropertyValue(`--${name}`);
  pen.beginPath();
  for (const wire of scene.wires) if (overlap(wire, view)) traceWire(pen, wire.points);
  pen.strokeStyle = colour('kept');
  pen.lineWidth = Math.max(1.4, 0.6 / zoom);
  pen.stroke();

  pen.textAlign = 'center';
  for (const box of scene.boxes) {
    if (!overlap(box, view)) continue;
    pen.globalAlpha = !emphasis.found || emphasis.found.has(box.node) || emphasis.related.has(box.node) ? 1 : 0.3;
    if (zoom < SMALLEST_TEXT_ZOOM) {
      pen.fillStyle = colour(toneOf(box.node));
      pen.fillRect(box.left, box.top, box.right - box.left, HEIGHT);
    } else {
      paintBox(pen, box, emphasis, colour);
      paintLabel(pen, box, colour);
    }
  }
}
