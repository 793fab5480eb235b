import type { Recipe } from '../recipe/types.js';
import type { Inputs, Tensor, TensorInfo } from '../types.js';
import { lifetimeOf } from './lifetime.js';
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
  /** The inputs of an ONNX model that have a default value. `run` takes them by name, and does not need them. */
  readonly optionalInputs: readonly TensorInfo[];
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
  const { during, dispose } = lifetimeOf(() => backend.dispose(), 'This model has been disposed of.');
  return {
    inputs: backend.inputs,
    optionalInputs: backend.optionalInputs ?? [],
    recipe: backend.recipe,
    gpuBytes: backend.gpuBytes ?? null,
    run: (inputs) => during(async () => ({ outputs: await backend.run(inputs) })),
    predict: (picture) => during(() => predict(backend, picture, options)),
    dispose,
  };
}
