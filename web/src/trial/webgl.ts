// The published Paddle.js runtime, unpatched. Its state is global, so each run has a worker to itself.
import '@paddlejs/paddlejs-backend-webgl';
import * as paddlejs from '@paddlejs/paddlejs-core';
import { problem } from '../problem.js';

export function startPaddleJs(halfFloats: boolean): typeof paddlejs {
  if (typeof OffscreenCanvas === 'undefined' || !new OffscreenCanvas(1, 1).getContext('webgl')) {
    throw problem('no-webgl', 'this browser offers no WebGL to workers', {
      hint: 'Turn on graphics acceleration, or use a newer browser. The download is not affected.',
    });
  }
  paddlejs.env.set('canvas', new OffscreenCanvas(1, 1));
  paddlejs.env.set('canvas2d', new OffscreenCanvas(1, 1));
  if (halfFloats) paddlejs.env.set('webgl_force_half_float_texture', true);
  return paddlejs;
}
