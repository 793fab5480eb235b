// The internals of @paddlejs/paddlejs-core 2.2 and its WebGL backend 1.2 that we use.

/** `import * as core from '@paddlejs/paddlejs-core'`. */
export interface PaddleJs {
  Runner: new (options: object) => object;
  env: { get(name: string): unknown; set(name: string, value: unknown): void };
}

export interface RuntimeTensor {
  /** Tensors with the same id are in the same texture. */
  tensorId: string;
  persistable: boolean;
  /** Four values to a texel. */
  isPacked: boolean;
  /** What the next op to read it will upload. */
  data: Float32Array | null;
  width_texture: number;
  height_texture: number;
}

export interface RuntimeProgram {
  fsCode: string;
  program: WebGLProgram;
}

export interface OpData {
  name: string;
  inputTensors: RuntimeTensor[];
  outputTensors: RuntimeTensor[];
  /** One for each output, and null if the runtime could not make it. */
  program: (RuntimeProgram | null)[];
}

export interface Runner {
  model: object;
  weightMap: { id: string; next: string; type: string; opData: OpData | null }[];
  init(): Promise<unknown>;
  predictWithFeed(feeds: { name: string; data: ArrayLike<number>; shape: readonly number[] }[]): Promise<unknown>;
  load(): Promise<void>;
  genFeedData(): void;
  genGraph(): void;
  genOpData: () => void;
  postProcess: (values: ArrayLike<number>) => unknown;
}

export interface WebGlBackend {
  gl: WebGL2RenderingContext;
  glVersion: number;
  vShader: WebGLShader;
  frameBuffer: WebGLFramebuffer;
  textureConf: {
    /** The extension for float32 textures, or null. */
    textureFloat: object | null;
    /** Tested on WebGL 1 only, as is the next. */
    frameBufferSupportFloat: boolean;
    isFloatTextureReadPixelsEnabled: boolean;
  };
  /** The textures of results and of weights, by `tensorId`. */
  texturesMap: Record<string, WebGLTexture>;
  cacheTextures: Record<string, WebGLTexture>;
  uniformLocations: object;
  init(): Promise<void>;
  createProgram(job: { outTensor: RuntimeTensor }): RuntimeProgram | null;
  runProgram(op: OpData, hasRunBefore: boolean): void;
  attachFrameBuffer: (tensorId: string) => void;
}

export interface Globals {
  backend: string;
  backendInstance: WebGlBackend | null;
}

/** The runtime's settings are global, so ours hold only while `work` runs, which must not yield. */
export function withSettings<T>({ env }: PaddleJs, settings: Record<string, unknown>, work: () => T): T {
  const before = Object.keys(settings).map((name) => [name, env.get(name)] as const);
  for (const [name, value] of Object.entries(settings)) env.set(name, value);
  try {
    return work();
  } finally {
    for (const [name, value] of before) env.set(name, value);
  }
}
