// Runs an .onnx file on the application's ONNX Runtime Web.
import { UsageError } from '../../common/errors.js';
import { decodeHalves, encodeHalves } from '../../common/half-floats.js';
import type { TensorInfo } from '../../types.js';
import type { Backend, Feed, Tensor } from '../backend.js';
import { type Queue, newQueue } from '../queue.js';
import { inputsWithDefaults, recipeInOnnx, withoutDefaults } from './onnx-file.js';

/** `import * as ort from 'onnxruntime-web'`, from version 1.22 on. */
export interface OnnxRuntime {
  InferenceSession: { create(model: never, options?: never): Promise<unknown> };
  Tensor: unknown;
}

interface OrtTensor {
  type: string;
  dims: readonly number[];
  data: ArrayLike<number | bigint>;
}

interface Session {
  inputMetadata?: readonly { name: string; type: string; shape: readonly (number | string)[] }[];
  outputNames: readonly string[];
  run(feeds: Record<string, OrtTensor>): Promise<Record<string, OrtTensor>>;
  release(): Promise<void>;
}

const queues = new WeakMap<object, Queue>();

/** On WebGPU, the runtime can create or run only one session at a time, whichever model that is for. */
function queueOf({ InferenceSession }: OnnxRuntime): Queue {
  if (!queues.has(InferenceSession)) queues.set(InferenceSession, newQueue());
  return queues.get(InferenceSession)!;
}

/** An open size has a name, or is written as -1, which the runtime reports as an unsigned 32-bit number. */
const sizeOf = (size: number | string) => (typeof size === 'number' && size < 2 ** 31 ? size : -1);

function toRuntime(ort: OnnxRuntime, { dtype }: TensorInfo, { shape, data }: Feed): OrtTensor {
  const Tensor = ort.Tensor as new (type: string, data: OrtTensor['data'], dims: readonly number[]) => OrtTensor;
  // The runtime converts a plain array to any type but float16, which it always takes as bits.
  const values = dtype === 'float32' ? data : dtype === 'float16' ? encodeHalves(data) : Array.from(data);
  return new Tensor(dtype, values, shape);
}

function valuesOf({ type, data }: OrtTensor): Tensor['data'] {
  if (type === 'float32') return data as Float32Array;
  if (type !== 'float16') return Float64Array.from(data, Number);
  // It is a Float16Array where the engine has those, and a Uint16Array elsewhere. Both hold the same bits.
  const { buffer, byteOffset, length } = data as Uint16Array;
  return decodeHalves(new Uint16Array(buffer, byteOffset, length));
}

export async function openOnOnnxRuntime(ort: OnnxRuntime, file: Uint8Array, options?: object): Promise<Backend> {
  const inTurn = queueOf(ort);
  const create = (bytes: Uint8Array) =>
    inTurn(() => ort.InferenceSession.create(bytes as never, options as never) as Promise<Session>);
  // With `env.wasm.proxy`, creating a session takes the file's buffer away, so it is read and copied first.
  const { recipe, optionalInputs } = factsOf(file);
  const kept = optionalInputs.length > 0 ? file.slice() : undefined;
  const plain = await create(file);
  if (!plain.inputMetadata) {
    await inTurn(() => plain.release());
    throw new UsageError("This ONNX Runtime does not tell a model's inputs. Use version 1.22 or later.");
  }
  const inputs = plain.inputMetadata.map(({ name, type, shape }) => ({ name, dtype: type, shape: shape.map(sizeOf) }));

  // The runtime refuses a value for an input that has a default, so each choice of them needs a session without those.
  const sessions = new Map([['[]', plain]]);
  async function sessionFor(names: string[]): Promise<Session> {
    const key = JSON.stringify(names);
    if (!sessions.has(key)) sessions.set(key, await create(withoutDefaults(kept!, names)));
    return sessions.get(key)!;
  }

  return {
    inputs,
    optionalInputs,
    recipe,
    async run(feeds) {
      const given = optionalInputs.filter(({ name }) => feeds[name]);
      const session = await sessionFor(given.map(({ name }) => name));
      const tensors = [...inputs, ...given].map(
        (each) => [each.name, toRuntime(ort, each, feeds[each.name]!)] as const,
      );
      const results = await inTurn(() => session.run(Object.fromEntries(tensors)));
      return session.outputNames.map((name) => ({
        name,
        shape: [...results[name]!.dims],
        data: valuesOf(results[name]!),
      }));
    },
    async dispose() {
      for (const session of sessions.values()) await inTurn(() => session.release());
    },
  };
}

function factsOf(file: Uint8Array) {
  try {
    return { recipe: recipeInOnnx(file), optionalInputs: inputsWithDefaults(file) };
  } catch (cause) {
    throw new Error('The file is not an ONNX model, or it is damaged.', { cause });
  }
}
