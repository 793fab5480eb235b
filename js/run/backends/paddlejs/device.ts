// One WebGL context for all of our models, apart from the one that a stock Runner uses.
import { type PaddleJs, type WebGlBackend, withSettings } from './runtime.js';

interface Canvas {
  getContext(kind: string, attributes: object): unknown;
}

export const CONTEXT_LOST = 'The WebGL context was lost. Dispose of the model, and open it again.';

const devices = new WeakMap<WebGlBackend, WebGlBackend>();

function newCanvas(): Canvas {
  return typeof document === 'object' ? document.createElement('canvas') : new OffscreenCanvas(1, 1);
}

/** If we share a canvas with the stock backend, binds its framebuffer again, as it never does that itself. */
export function handBack(stock: WebGlBackend, { gl }: WebGlBackend): void {
  if (stock.gl === gl) gl.bindFramebuffer(gl.FRAMEBUFFER, stock.frameBuffer);
}

/** A second instance of the runtime's backend. A new one replaces it once its context is lost. */
export async function deviceBeside(paddlejs: PaddleJs, stock: WebGlBackend): Promise<WebGlBackend> {
  const known = devices.get(stock);
  if (known && !known.gl.isContextLost()) return known;
  const device = new (stock.constructor as new () => WebGlBackend)();
  const canvas = (paddlejs.env.get('canvas') as Canvas | undefined) ?? newCanvas();
  // To a real canvas the backend would add a listener that throws, out of anyone's reach, when the context is lost.
  const plainCanvas: Canvas = { getContext: (kind, attributes) => canvas.getContext(kind, attributes) };
  const started = withSettings(paddlejs, { canvas: plainCanvas }, () => device.init());
  if (device.gl) {
    handBack(stock, device);
    devices.set(stock, device);
  }
  await started;
  if (!device.gl)
    throw new Error('This device has no WebGL. Open the model without { paddlejs } to run it on the CPU.');
  if (device.gl.isContextLost()) throw new Error(CONTEXT_LOST);
  return device;
}
