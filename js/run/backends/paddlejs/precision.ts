// Decides whether this device's GPU is exact enough for a model. Some phones can only draw into half floats, and a
// model can be far off in those with no sign of it.
import type { PaddleJs, WebGlBackend } from './runtime.js';

export const FORCE_HALF_FLOATS = 'webgl_force_half_float_texture';
/** The bits of a float32 after its point. */
const FULL_PRECISION = 23;

export type GpuPrecision = 'full' | 'half' | 'too low';

/** What the device can store a result in. */
function deviceOffers({ gl, glVersion, textureConf }: WebGlBackend): GpuPrecision {
  // Even for half floats, the runtime uploads float32, and our conversion relies on shaders that compute in it.
  const computesInFull = gl.getShaderPrecisionFormat(gl.FRAGMENT_SHADER, gl.HIGH_FLOAT)?.precision ?? 0;
  if (computesInFull < FULL_PRECISION || (glVersion === 1 && !textureConf.textureFloat)) return 'too low';
  if (glVersion === 1) return textureConf.frameBufferSupportFloat ? 'full' : 'half';
  // On WebGL 2 this is the extension for drawing into float32. Asking for the other one also switches it on.
  if (textureConf.textureFloat) return 'full';
  return gl.getExtension('EXT_color_buffer_half_float') ? 'half' : 'too low';
}

/** What to run a model in. `too low` means that it must not run on this GPU. */
export function precisionFor({ env }: PaddleJs, device: WebGlBackend, isSafeInHalves: boolean): GpuPrecision {
  const offered = deviceOffers(device);
  if (offered === 'too low') return offered;
  if (env.get(FORCE_HALF_FLOATS)) return 'half';
  return offered === 'half' && !isSafeInHalves ? 'too low' : offered;
}
