// Has the runtime work out a model's shaders, textures and order of ops, without letting it touch the GPU.
import type { Globals, OpData, PaddleJs, Runner, RuntimeTensor, WebGlBackend } from './runtime.js';
import { withSettings } from './runtime.js';

/** The arguments of `texImage2D` that say how a texel is stored. */
export interface TexelFormat {
  internalFormat: number;
  format: number;
  type: number;
}

export interface Plan {
  /** In the order in which they run. */
  ops: OpData[];
  /** What the runtime would have allocated for each result. */
  formats: Map<RuntimeTensor, TexelFormat>;
}

/** The official model packages switch these on for everyone. They change what the runtime feeds, computes and returns. */
const PLAIN_SETTINGS = { webgl_pack_channel: false, webgl_pack_output: false, webgl_gpu_pipeline: false };

/** A backend whose context does nothing but note the format of each texture that it is asked for. */
function dryBackend(device: WebGlBackend, formats: Plan['formats']): WebGlBackend {
  let result: RuntimeTensor;
  const texImage2D = (...[, , internalFormat, , , , format, type]: number[]) =>
    formats.set(result, { internalFormat, format, type } as TexelFormat);
  const gl = new Proxy(device.gl, {
    get(real, key: keyof WebGL2RenderingContext) {
      if (key === 'texImage2D') return texImage2D;
      const member: unknown = Reflect.get(real, key);
      return typeof member === 'function' ? () => true : member;
    },
  });
  const createProgram: WebGlBackend['createProgram'] = (job) => {
    result = job.outTensor;
    return device.createProgram.call(dry, job);
  };
  const dry = Object.assign(Object.create(device) as WebGlBackend, { gl, texturesMap: {}, createProgram });
  return dry;
}

function inRunningOrder({ weightMap }: Runner): OpData[] {
  const waiting = new Map(weightMap.map((op) => [op.id, op]));
  const ops = [];
  for (let op = weightMap[0]; op && op.type !== 'fetch'; op = waiting.get(op.next)) {
    waiting.delete(op.id);
    if (op.opData) ops.push(op.opData);
  }
  return ops;
}

// For an op with no shader or no input, the runtime only logs an error, and answers with whatever is in the texture.
function refuseGaps(ops: OpData[]): void {
  const written = new Set<string>();
  for (const { name, program, inputTensors, outputTensors } of ops) {
    const isFed = inputTensors.every(({ persistable, tensorId }) => persistable || written.has(tensorId));
    if (program.length === 0 || !program.every((each) => each?.fsCode) || !isFed) {
      throw new Error(`Paddle.js cannot run this model's op "${name}". Convert the model with paddlejs-opt.`);
    }
    for (const { tensorId } of outputTensors) written.add(tensorId);
  }
}

/** `runner` has loaded its model. */
export function planFor(paddlejs: PaddleJs, globals: Globals, device: WebGlBackend, runner: Runner): Plan {
  const formats: Plan['formats'] = new Map();
  const stock = globals.backendInstance;
  globals.backendInstance = dryBackend(device, formats);
  try {
    withSettings(paddlejs, PLAIN_SETTINGS, () => {
      runner.genFeedData();
      runner.genGraph();
      runner.genOpData();
    });
  } finally {
    globals.backendInstance = stock;
  }
  const ops = inRunningOrder(runner);
  refuseGaps(ops);
  return { ops, formats };
}
