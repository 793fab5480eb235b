// Reads the pixels of anything that a canvas can draw.
import { UsageError } from '../../common/errors.js';
import type { Size } from '../../recipe/types.js';

/** A part of a picture, with its bytes row by row. */
export interface Tile extends Size {
  left: number;
  top: number;
  data: ArrayLike<number>;
}

/** iOS draws nothing on a canvas of over 4096 by 4096 pixels, and a phone's own photos are larger than that. */
const LARGEST_TILE = { width: 4096, height: 2048 };

/** The properties that hold a source's own size. An element's `width` may be only how large it is shown. */
const SIZE_KEYS = [
  ['naturalWidth', 'naturalHeight'],
  ['videoWidth', 'videoHeight'],
  ['displayWidth', 'displayHeight'],
  ['width', 'height'],
] as const;

function sizeOf(source: object): Size {
  const properties = source as Record<string, number | SVGAnimatedLength>;
  const keys = SIZE_KEYS.find(([key]) => key in properties);
  if (!keys) throw new UsageError('The picture must be something that a canvas can draw, or { width, height, data }.');
  const [width = 0, height = 0] = keys.map((key) => {
    const size = properties[key]!;
    return typeof size === 'number' ? size : Math.round(size.baseVal.value);
  });
  if (width > 0 && height > 0) return { width, height };
  throw new UsageError('The picture has no size. It is empty, or could not be loaded.');
}

function* drawTiles(source: CanvasImageSource | ImageData, whole: Size): Generator<Tile> {
  const width = Math.min(whole.width, LARGEST_TILE.width);
  const height = Math.min(whole.height, LARGEST_TILE.height);
  const canvas =
    typeof document === 'undefined'
      ? new OffscreenCanvas(width, height)
      : Object.assign(document.createElement('canvas'), { width, height });
  const context = canvas.getContext('2d', { willReadFrequently: true }) as CanvasRenderingContext2D;
  for (let top = 0; top < whole.height; top += height) {
    for (let left = 0; left < whole.width; left += width) {
      context.clearRect(0, 0, width, height);
      if ('data' in source) context.putImageData(source, -left, -top);
      else context.drawImage(source, -left, -top, whole.width, whole.height);
      const size = { width: Math.min(width, whole.width - left), height: Math.min(height, whole.height - top) };
      yield { left, top, ...size, data: context.getImageData(0, 0, size.width, size.height).data };
    }
  }
  canvas.width = 0; // iOS also caps the memory of all canvases together, and is slow to collect them.
}

/** Each tile is drawn only when it is asked for. */
export function tilesOf(source: CanvasImageSource | ImageData): Size & { tiles: Iterable<Tile> } {
  const size = sizeOf(source);
  return { ...size, tiles: drawTiles(source, size) };
}
