import type { Recipe } from '../recipe/types.js';
import type { Inputs, Tensor, TensorInfo } from '../types.js';
import { type BackendOptions, openBackend, refuseUnknownOptions } from './open-backend.js';
import type { ModelSource } from './sources.js';
import {
  type Picture,
  TASK_OPTIONS,
  type Prediction,
  type TaskOptions,
  checkTaskOptions,
  predict,
} from './tasks/index.js';

export type ModelOptions = BackendOptions & TaskOptions;

export interface Model {
  readonly inputs: readonly TensorInfo[];
  /** What the converter recorded about preparing a picture and reading the answer. */
  readonly recipe?: Recipe;
  /** The memory of the model's textures, weights included. Null unless Paddle.js runs it. */
  readonly gpuBytes: number | null;
  /** Tensors in, and tensors out in the source model's order. */
  run(inputs: Inputs): Promise<{ outputs: Tensor[] }>;
  /** A picture in, and the task's result out, in the picture's own coordinates. */
  predict(picture: Picture): Promise<Prediction>;
  /** Frees all that the model holds, once the calls that were already made have ended. */
  dispose(): Promise<void>;
}

/** Loads a model, and makes it ready to run on the runtime that `options` hold. */
export async function openModel(source: ModelSource, options: ModelOptions = {}): Promise<Model> {
  refuseUnknownOptions(options, ['inputShape', ...TASK_OPTIONS]);
  checkTaskOptions(options);
  const backend = await openBackend(source, options);
  return {
    inputs: backend.inputs,
    recipe: backend.recipe,
    gpuBytes: backend.gpuBytes ?? null,
    run: async (inputs) => ({ outputs: await backend.run(inputs) }),
    predict: (picture) => predict(backend, picture, options),
    dispose: () => backend.dispose(),
  };
}
