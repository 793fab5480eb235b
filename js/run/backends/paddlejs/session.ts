import type { Globals, PaddleJs, WebGlBackend } from './runtime.js';

/** The application's Paddle.js, as it is set up for one model. */
export interface Gpu {
  paddlejs: PaddleJs;
  /** Missing unless the runtime is built as the versions are whose insides we know. */
  insides?: { globals: Globals; device: WebGlBackend };
  usesHalfFloats: boolean;
}

/** One model, ready to run. */
export interface Session {
  gpuBytes?: number;
  /** Gives what a Runner's `predict` would. */
  run(input: Float32Array): Promise<unknown>;
  dispose(): void;
}
