// Runs the runtime's own shaders with its own drawing code, in textures and programs that we manage.
import { CONTEXT_LOST, handBack } from './device.js';
import { planFor } from './plan.js';
import { FORCE_HALF_FLOATS } from './precision.js';
import { compile } from './programs.js';
import { readBack } from './read-back.js';
import { type Runner, type WebGlBackend, withSettings } from './runtime.js';
import type { Gpu, Session } from './session.js';
import { allocateResults, bytesOfUploads } from './textures.js';

function throwIfFailed(gl: WebGL2RenderingContext): void {
  if (gl.isContextLost()) throw new Error(CONTEXT_LOST);
  const code = gl.getError();
  if (code === gl.OUT_OF_MEMORY) throw new Error('The GPU has too little memory for this model. Try a smaller input.');
  if (code !== gl.NO_ERROR) throw new Error(`WebGL failed with the error 0x${code.toString(16)}.`);
}

/** Nothing if we do not know the runtime's insides, or if this device's results can be read only in the runtime's way. */
export async function openLeanSession(gpu: Gpu, runner: Runner): Promise<Session | undefined> {
  const { paddlejs, insides, usesHalfFloats } = gpu;
  if (!insides || ![runner.genOpData, runner.postProcess].every(Boolean)) return undefined;
  const { globals, device } = insides;
  if (!device.textureConf.isFloatTextureReadPixelsEnabled) return undefined;
  const stock = globals.backendInstance!;
  // The runtime reads this flag at every upload, so a model keeps the value that it was opened with.
  const inPrecision = <T>(work: () => T) => withSettings(paddlejs, { [FORCE_HALF_FLOATS]: usesHalfFloats }, work);
  await runner.load();
  const plan = inPrecision(() => planFor(paddlejs, globals, device, runner));
  const { gl } = device;
  const tables = { texturesMap: {}, cacheTextures: {}, uniformLocations: {} };
  const backend: WebGlBackend = Object.assign(Object.create(device) as WebGlBackend, tables);
  const programs = new Map<string, WebGLProgram>();
  const image = plan.ops.flatMap((op) => op.inputTensors).find(({ tensorId }) => tensorId === 'model_image');
  const answer = plan.ops[plan.ops.length - 1]?.outputTensors.slice(-1)[0];
  if (!image || !answer) throw new Error('No op of this model reads its input. Convert the model with paddlejs-opt.');

  function draw<T>(drawer: WebGlBackend, hasRunBefore: boolean, then?: () => T): T | undefined {
    gl.bindFramebuffer(gl.FRAMEBUFFER, device.frameBuffer);
    try {
      inPrecision(() => plan.ops.forEach((op) => drawer.runProgram(op, hasRunBefore)));
      return then?.();
    } finally {
      // A texture is not freed while a framebuffer holds it.
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, null, 0);
      handBack(stock, device);
    }
  }

  // One pixel of each op is enough to upload the weights, and to have the driver finish its compiling.
  function warmUp(): void {
    const attachFrameBuffer = function (this: WebGlBackend, tensorId: string) {
      backend.attachFrameBuffer.call(this, tensorId);
      gl.scissor(0, 0, 1, 1);
    };
    draw(Object.assign(Object.create(backend) as WebGlBackend, { attachFrameBuffer }), false);
  }

  function dispose(): void {
    for (const table of [backend.texturesMap, backend.cacheTextures]) {
      for (const texture of Object.values(table)) gl.deleteTexture(texture);
    }
    gl.useProgram(null);
    for (const program of programs.values()) gl.deleteProgram(program);
  }

  let gpuBytes = bytesOfUploads(device, plan, usesHalfFloats);
  try {
    gl.getError(); // Clears an earlier error, which may be from other code on this context.
    compile(device, plan.ops, programs);
    gpuBytes += allocateResults(backend, plan);
    warmUp();
    throwIfFailed(gl);
  } catch (cause) {
    dispose();
    throw gl.isContextLost() ? new Error(CONTEXT_LOST) : cause;
  }

  return {
    gpuBytes,
    async run(input) {
      if (gl.isContextLost()) throw new Error(CONTEXT_LOST);
      image.data = input;
      const values = await draw(backend, true, () => readBack(device, answer));
      throwIfFailed(gl);
      return runner.postProcess(values!);
    },
    dispose,
  };
}
