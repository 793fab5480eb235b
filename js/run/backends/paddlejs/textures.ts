// Gives each result a texture of one channel where the runtime takes four, and hands it on once the result is dead.
import type { Plan, TexelFormat } from './plan.js';
import type { OpData, RuntimeTensor, WebGlBackend } from './runtime.js';

/** A user's own shader may fill all four channels. Every shader defines this function, and few call it. */
const fillsAllChannels = (code: string) => code.split('setPackedOutput(').length > 2;

/** WebGL 1 cannot draw into a texture of one channel. */
function narrowed(format: TexelFormat, gl: WebGL2RenderingContext): TexelFormat {
  const internalFormat = { [gl.RGBA32F]: gl.R32F, [gl.RGBA16F]: gl.R16F }[format.internalFormat];
  return internalFormat ? { ...format, internalFormat, format: gl.RED } : format;
}

function allocate(gl: WebGL2RenderingContext, tensor: RuntimeTensor, texel: TexelFormat): WebGLTexture {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
    gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
  for (const wrap of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, wrap, gl.CLAMP_TO_EDGE);
  const { width_texture: width, height_texture: height } = tensor;
  gl.texImage2D(gl.TEXTURE_2D, 0, texel.internalFormat, width, height, 0, texel.format, texel.type, null);
  return texture;
}

const texelsOf = (tensor: RuntimeTensor) => tensor.width_texture * tensor.height_texture;
const tensorsOf = (op: OpData) => [...op.inputTensors, ...op.outputTensors];

/** Fills in the backend's `texturesMap`, and gives the bytes that it took. */
export function allocateResults({ gl, texturesMap }: WebGlBackend, { ops, formats }: Plan): number {
  const lastUses = new Map(ops.flatMap((op) => tensorsOf(op).map(({ tensorId }) => [tensorId, op] as const)));
  // A shader samples by fractions of a texture's sides, so only textures of one size can stand in for each other.
  const unusedByKind = new Map<string, WebGLTexture[]>();
  const returnTo = new Map<string, WebGLTexture[]>();
  let bytes = 0;
  for (const op of ops) {
    for (const [index, tensor] of op.outputTensors.entries()) {
      if (texturesMap[tensor.tensorId]) continue;
      const wide = formats.get(tensor)!;
      const texel = tensor.isPacked || fillsAllChannels(op.program[index]!.fsCode) ? wide : narrowed(wide, gl);
      const kind = [tensor.width_texture, tensor.height_texture, texel.internalFormat, texel.type].join();
      const unused = unusedByKind.get(kind) ?? [];
      unusedByKind.set(kind, unused);
      returnTo.set(tensor.tensorId, unused);
      if (unused.length === 0) {
        unused.push(allocate(gl, tensor, texel));
        bytes += texelsOf(tensor) * (texel.format === gl.RED ? 1 : 4) * (texel.type === gl.FLOAT ? 4 : 2);
      }
      texturesMap[tensor.tensorId] = unused.pop()!;
    }
    for (const { tensorId } of tensorsOf(op)) {
      if (lastUses.get(tensorId) !== op) continue;
      returnTo.get(tensorId)?.push(texturesMap[tensorId]!);
      returnTo.delete(tensorId);
    }
  }
  return bytes;
}

/** The runtime uploads the weights and the input itself, with one channel on WebGL 2. */
export function bytesOfUploads({ glVersion }: WebGlBackend, { ops }: Plan, isHalf: boolean): number {
  const uploads = ops.flatMap((op) => op.inputTensors).filter(({ persistable }) => persistable);
  const texels = new Map(uploads.map((tensor) => [tensor.tensorId, texelsOf(tensor)]));
  const texelBytes = glVersion === 1 ? 16 : isHalf ? 2 : 4;
  return [...texels.values()].reduce((sum, count) => sum + count * texelBytes, 0);
}
