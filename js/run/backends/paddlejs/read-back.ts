// Fetches the result that was drawn last.
import type { RuntimeTensor, WebGlBackend } from './runtime.js';

async function finished(gl: WebGL2RenderingContext): Promise<void> {
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0)!;
  gl.flush();
  // A lost context gives another status, which ends the wait too.
  while (fence && gl.clientWaitSync(fence, 0, 0) === gl.TIMEOUT_EXPIRED) await new Promise((go) => setTimeout(go, 1));
  gl.deleteSync(fence);
}

/** Reads the framebuffer before the first `await`. On WebGL 2 the page then stays responsive while the GPU works. */
export async function readBack({ gl, glVersion }: WebGlBackend, tensor: RuntimeTensor): Promise<Float32Array> {
  const { width_texture: width, height_texture: height } = tensor;
  const texels = new Float32Array(4 * width * height);
  if (glVersion === 1) {
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.FLOAT, texels);
  } else {
    const buffer = gl.createBuffer();
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer);
    gl.bufferData(gl.PIXEL_PACK_BUFFER, texels.byteLength, gl.STREAM_READ);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.FLOAT, 0);
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, null);
    await finished(gl);
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer);
    gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, texels);
    gl.deleteBuffer(buffer);
  }
  const values = new Float32Array(width * height);
  for (let i = 0; i < values.length; i++) values[i] = texels[4 * i]!;
  return values;
}
