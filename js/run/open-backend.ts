// Chooses who computes a model, and makes calls to it safe.
import { UsageError, messageOf } from '../common/errors.js';
import { joined } from '../common/join-bytes.js';
import { feedsFor } from '../input/feeds.js';
import type { LoadOptions } from '../loader/download.js';
import type { StoredModel } from '../loader/expand.js';
import type { Inputs } from '../types.js';
import type { Backend } from './backend.js';
import { loadEngine, openInLibrary, openOnEngine } from './backends/engine.js';
import { openParts } from './backends/fallback.js';
import { type OnnxRuntime, openOnOnnxRuntime } from './backends/onnxruntime.js';
import { gpuFor, openOnPaddleJs } from './backends/paddlejs/index.js';
import type { PaddleJs } from './backends/paddlejs/runtime.js';
import { newQueue } from './queue.js';
import { type ModelSource, filesOf, isInMemory, isOneOnnxFile } from './sources.js';

export interface BackendOptions extends LoadOptions {
  /** `@paddlejs/paddlejs-core`, with its WebGL backend imported too. It runs Paddle.js models. */
  paddlejs?: PaddleJs;
  /** `onnxruntime-web`. It runs `.onnx` files. With neither runtime, our own engine runs the model on the CPU. */
  onnxruntime?: OnnxRuntime;
  /** For ONNX Runtime's session, such as `{ executionProviders: ['webgpu'] }`. */
  sessionOptions?: object;
  /** How many threads our engine may use for an `.onnx` file. The default suits the device. */
  threads?: number;
  /** For a Paddle.js model that has not been through the optimizer and does not record its input's shape. */
  inputShape?: readonly number[];
}

const MOST_THREADS = 64;
const BACKEND_OPTIONS = ['paddlejs', 'onnxruntime', 'sessionOptions', 'threads', 'onProgress', 'signal', 'fetch'];

/** A misspelled runtime would otherwise leave the model on the CPU, and a misspelled threshold do nothing. */
export function refuseUnknownOptions(options: object, own: readonly string[]): void {
  const known = [...BACKEND_OPTIONS, ...own];
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown) throw new UsageError(`There is no option "${unknown}". The options are: ${known.join(', ')}.`);
}

export interface CheckedBackend extends Backend {
  run(inputs: Inputs): ReturnType<Backend['run']>;
}

async function openInPlaceOfGpu(files: StoredModel, inputShape?: readonly number[]): Promise<Backend> {
  try {
    // As on Paddle.js, the size that a model records comes before the caller's.
    return await openOnEngine(files, 'feedShape' in files.json ? {} : { inputShape });
  } catch (cause) {
    const reason = "This device's GPU is not exact enough for the model, and it did not open on the CPU either";
    throw new Error(`${reason}: ${messageOf(cause)}`, { cause });
  }
}

async function start(source: ModelSource, options: BackendOptions, bestClass: boolean): Promise<Backend> {
  const { paddlejs, onnxruntime, sessionOptions, inputShape, threads, signal } = options;
  if (threads !== undefined && !(Number.isInteger(threads) && threads >= 1 && threads <= MOST_THREADS))
    throw new UsageError(`threads must be a whole number from 1 to ${MOST_THREADS}.`);
  const isForEngine = !paddlejs && !onnxruntime;
  // The library reads every format, so these need not even have been converted.
  if (isForEngine && isInMemory(source) && !isOneOnnxFile(source))
    return openInLibrary({ files: source.files, entry: source.entry }, inputShape);
  const engine = isForEngine && !inputShape && isOneOnnxFile(source) ? loadEngine() : undefined;
  const files = await filesOf(source, options);
  signal?.throwIfAborted();
  if (isForEngine) return openOnEngine(files, { inputShape, threads, bestClass }, engine);
  if ('onnx' in files) {
    if (!onnxruntime) throw new UsageError('Paddle.js cannot run an .onnx file: pass { onnxruntime }.');
    return openOnOnnxRuntime(onnxruntime, joined(files.onnx), sessionOptions);
  }
  if (!paddlejs) throw new UsageError('ONNX Runtime cannot run a Paddle.js model: pass { paddlejs }.');
  const gpu = await gpuFor(paddlejs, files.json.optimizer?.halfFloatsSafe === true);
  if (!gpu) return openInPlaceOfGpu(files, inputShape);
  return files.json.fallback ? openParts(gpu, files) : openOnPaddleJs(gpu, files, inputShape);
}

/** Checks each call's inputs, and has calls that overlap take turns. */
function checked(backend: Backend): CheckedBackend {
  if (backend.runsAtOnce) return backend;
  const inTurn = newQueue();
  return {
    ...backend,
    async run(inputs) {
      const feeds = feedsFor(backend.inputs, inputs, backend.optionalInputs);
      // Copies, since the call may have to wait its turn.
      for (const feed of Object.values(feeds)) feed.data = feed.data.slice();
      return inTurn(() => backend.run(feeds));
    },
  };
}

/** The caller disposes of it, after its last call has ended. `bestClass` says that it needs no more of a recognizer. */
export async function openBackend(
  source: ModelSource,
  options: BackendOptions = {},
  bestClass = false,
): Promise<CheckedBackend> {
  const { signal } = options;
  const backend = await start(source, options, bestClass);
  if (signal?.aborted) await backend.dispose();
  signal?.throwIfAborted();
  return checked(backend);
}
