// Runs an .onnx file on the application's ONNX Runtime Web.
import { UsageError } from '../../common/errors.js';
import type { Backend } from '../backend.js';
import { recipeInOnnx } from './onnx-metadata.js';

/** `import * as ort from 'onnxruntime-web'`, from version 1.22 on. */
export interface OnnxRuntime {
  InferenceSession: { create(model: never, options?: never): Promise<unknown> };
  Tensor: unknown;
}

interface OrtTensor {
  dims: readonly number[];
  data: ArrayLike<number | bigint>;
}

interface Session {
  inputMetadata?: readonly { name: string; type: string; shape: readonly (number | string)[] }[];
  outputNames: readonly string[];
  run(feeds: Record<string, OrtTensor>): Promise<Record<string, OrtTensor>>;
  release(): Promise<void>;
}

export async function openOnOnnxRuntime(ort: OnnxRuntime, file: Uint8Array, options?: object): Promise<Backend> {
  const session = (await ort.InferenceSession.create(file as never, options as never)) as Session;
  const Tensor = ort.Tensor as new (type: string, data: OrtTensor['data'], dims: readonly number[]) => OrtTensor;
  if (!session.inputMetadata) {
    await session.release();
    throw new UsageError("This ONNX Runtime does not tell a model's inputs. Use version 1.22 or later.");
  }
  const inputs = session.inputMetadata.map(({ name, type, shape }) => ({
    name,
    dtype: type,
    shape: shape.map((size) => (typeof size === 'number' ? size : -1)),
  }));
  return {
    inputs,
    recipe: recipeInOnnx(file),
    async run(feeds) {
      const tensors = inputs.map(({ name, dtype }) => {
        const { shape, data } = feeds[name]!;
        // It converts a plain array to any type.
        return [name, new Tensor(dtype, dtype === 'float32' ? data : Array.from(data), shape)] as const;
      });
      const results = await session.run(Object.fromEntries(tensors));
      return session.outputNames.map((name) => {
        const { dims, data } = results[name]!;
        return { name, shape: [...dims], data: data instanceof Float32Array ? data : Float64Array.from(data, Number) };
      });
    },
    dispose: () => session.release(),
  };
}
