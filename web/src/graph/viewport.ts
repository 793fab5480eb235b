// A canvas that looks at part of a scene.
import { h } from '../dom.js';
import type { DiagramNode } from './diagram.js';
import type { Point } from './layout.js';
import { type Emphasis, type Rect, type Scene, overlap, paint, rectAt, union } from './scene.js';

const MAX_ZOOM = 2.5;
const READING_ZOOM = 0.9;
const MARGIN = 20;

const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);
const centreOf = ({ left, top, right, bottom }: Rect) => ({ x: (left + right) / 2, y: (top + bottom) / 2 });

/** Limits the view's centre along one axis: the view stays on the graph, or a smaller graph stays in the view. */
const within = (centre: number, start: number, end: number, reach: number) =>
  clamp(centre, Math.min(start + reach, end - reach), Math.max(start + reach, end - reach));

export class Viewport {
  readonly canvas = h('canvas', { tabIndex: 0, role: 'application' });
  /** Told how far down the graph the view is, from 0 to 1. */
  onMove?: (share: number) => void;
  private scene?: Scene;
  private emphasis: Emphasis = { related: new Set() };
  /** The point of the scene that is in the middle of the canvas. Unset until the canvas has a size. */
  private centre?: Point;
  private zoom = READING_ZOOM;
  private frame = 0;

  constructor(signal: AbortSignal) {
    const observer = new ResizeObserver(() => this.redraw());
    observer.observe(this.canvas);
    signal.addEventListener('abort', () => observer.disconnect());
    addEventListener('themechange', () => this.redraw(), { signal });
  }

  show(scene: Scene): void {
    this.scene = scene;
    this.reveal([...this.emphasis.related]);
    this.redraw();
  }

  emphasize(changes: Partial<Emphasis>): void {
    this.emphasis = { ...this.emphasis, ...changes };
    this.redraw();
  }

  /** Moves the picture by so many pixels. */
  pan(dx: number, dy: number): void {
    if (this.centre) this.lookAt({ x: this.centre.x - dx / this.zoom, y: this.centre.y - dy / this.zoom });
  }

  /** `pivot` stays where it is. Like every point that the methods take, it is in pixels from the canvas's middle. */
  zoomBy(factor: number, pivot: Point = { x: 0, y: 0 }): void {
    this.pan(-pivot.x, -pivot.y);
    this.zoom = clamp(this.zoom * factor, this.zoomToFit(), MAX_ZOOM);
    this.pan(pivot.x, pivot.y);
  }

  fit(): void {
    this.zoom = this.zoomToFit();
    if (this.scene) this.lookAt(centreOf(this.scene.bounds));
  }

  /** Brings nodes into view at a size that can be read, unless they already are. */
  reveal(nodes: DiagramNode[]): void {
    const boxes = nodes.flatMap(({ index }) => this.scene?.boxes[index] ?? []);
    if (boxes.length === 0) return;
    const [wanted, view] = [union(boxes), this.view()];
    const inView = view && wanted.top > view.top && wanted.bottom < view.bottom;
    if (inView && wanted.left > view.left && wanted.right < view.right && this.zoom > 0.5) return;
    this.zoom = Math.max(this.zoom, READING_ZOOM);
    this.lookAt(centreOf(wanted));
  }

  /** Scrolls to a share of the graph's height, from 0 to 1, and centres the op that is there. */
  scrollTo(share: number): void {
    if (!this.scene) return;
    const { boxes, bounds } = this.scene;
    const y = bounds.top + share * (bounds.bottom - bounds.top);
    const nearest = boxes.reduce((best, box) => (Math.abs(box.y - y) < Math.abs(best.y - y) ? box : best));
    this.zoom = Math.max(this.zoom, READING_ZOOM);
    this.lookAt({ x: nearest.x, y });
  }

  nodeAt({ x, y }: Point): DiagramNode | undefined {
    if (!this.centre) return undefined;
    const spot = rectAt({ x: this.centre.x + x / this.zoom, y: this.centre.y + y / this.zoom });
    return this.scene?.boxes.find((box) => overlap(box, spot))?.node;
  }

  private view(): Rect | undefined {
    return (
      this.centre && rectAt(this.centre, this.canvas.clientWidth / this.zoom, this.canvas.clientHeight / this.zoom)
    );
  }

  private zoomToFit(): number {
    if (!this.scene) return READING_ZOOM;
    const { left, top, right, bottom } = this.scene.bounds;
    const [width, height] = [this.canvas.clientWidth - 2 * MARGIN, this.canvas.clientHeight - 2 * MARGIN];
    return Math.min(width / (right - left), height / (bottom - top), READING_ZOOM);
  }

  private lookAt(centre: Point): void {
    this.centre = centre;
    this.redraw();
  }

  private redraw(): void {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.draw());
  }

  private draw(): void {
    const { canvas, scene, zoom } = this;
    if (!scene || canvas.clientWidth === 0) return;
    const { left, top, right, bottom } = scene.bounds;
    const { x, y } = this.centre ?? { x: scene.boxes[0]!.x, y: top };
    const reach = (pixels: number) => (pixels / 2 - MARGIN) / zoom;
    this.centre = {
      x: within(x, left, right, reach(canvas.clientWidth)),
      y: within(y, top, bottom, reach(canvas.clientHeight)),
    };
    const view = this.view()!;
    this.onMove?.((clamp(y, top, bottom) - top) / (bottom - top));
    // Setting the size also clears the canvas and resets the pen.
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const pen = canvas.getContext('2d')!;
    pen.scale(zoom * devicePixelRatio, zoom * devicePixelRatio);
    pen.translate(-view.left, -view.top);
    paint(pen, scene, view, zoom, this.emphasis);
  }
}
