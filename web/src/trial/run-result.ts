// Runs the result as an application would, through paddlejs-opt/run. snippet.ts spells the same calls.
import { type ModelOptions, openModel, openOcr, prepareInput } from 'paddlejs-opt/run';
import { readAll } from '../files/model-files.js';
import { type ResultJob, type Run, asTeam } from './job.js';
import { type Opened, measure } from './measure.js';

/** On one thread: more would need headers that a static host may not send. */
async function startOnnxRuntime() {
  const ort = await import('onnxruntime-web/wasm');
  // Fetched here, so that the download does not count as start-up.
  const response = await fetch(new URL('ort-wasm-simd-threaded.wasm', import.meta.url));
  if (!response.ok) throw new Error(`its file could not be loaded (status ${response.status})`);
  Object.assign(ort.env.wasm, { numThreads: 1, wasmBinary: await response.arrayBuffer() });
  ort.env.logLevel = 'fatal';
  return ort;
}

async function open(
  { call, picture }: ResultJob,
  sources: { files: Record<string, Uint8Array> }[],
  runtime: ModelOptions,
): Promise<Opened> {
  if (call.method === 'read') {
    const ocr = await openOcr(asTeam(sources), { ...runtime, ...call.options });
    return { answer: async () => ({ task: 'read', lines: await ocr.read(picture) }) };
  }
  const model = await openModel(sources[0]!, { ...runtime, ...(call.method === 'predict' && call.options) });
  const { inputs, recipe } = model;
  const backend: Opened['backend'] = { inputs, recipe, run: async (feeds) => (await model.run(feeds)).outputs };
  if (call.method === 'predict') return { backend, answer: () => model.predict(picture) };
  const run = () => model.run(prepareInput(picture, inputs, recipe, call.options));
  return { backend, answer: async () => ({ task: 'run', ...(await run()) }) };
}

export async function runResult(job: ResultJob): Promise<Run> {
  const sources = await Promise.all(job.models.map(async (files) => ({ files: await readAll(files) })));
  const isOnnx = job.runtime === 'onnxruntime';
  const prepare = async () => {
    const runtime = isOnnx
      ? { onnxruntime: await startOnnxRuntime() }
      : { paddlejs: (await import('./webgl.js')).startPaddleJs(job.halfFloats) };
    return () => open(job, sources, runtime);
  };
  return measure(isOnnx ? 'ONNX Runtime Web' : 'Paddle.js', prepare, job);
}
