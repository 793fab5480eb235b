// Times a model in a worker, and counts the memory that it takes on the GPU.
import { type Backend, type Tensor, predict, prepareInput } from 'paddlejs-opt/run';
import { Problem, messageOf, problem } from '../problem.js';
import type { Answer, Experiment, Run } from './job.js';

const MOST_PREDICTIONS = 5;
const PATIENCE_MS = 1000;

export interface Opened {
  answer: () => Promise<Answer>;
  /** Gives the model's raw outputs. Missing when several models read text together. */
  backend?: Omit<Backend, 'dispose'>;
}

/** Starts to record the size of every texture, and returns a function that gives their sum. */
function meterTextures(): () => number {
  const sizes = new Map<unknown, number>();
  const [HALF_FLOAT, HALF_FLOAT_OES] = [0x140b, 0x8d61];
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    const gl = prototype as WebGL2RenderingContext;
    const noting = (method: 'texImage2D' | 'deleteTexture', note: (context: typeof gl, args: number[]) => void) => {
      const original = Reflect.get(gl, method) as (...args: number[]) => void;
      Reflect.set(gl, method, function (this: typeof gl, ...args: number[]) {
        note(this, args);
        original.apply(this, args);
      });
    };
    noting('deleteTexture', (_, [texture]) => sizes.delete(texture));
    noting('texImage2D', (context, [, , stored, width = 0, height = 0, , format, type]) => {
      const isHalf = [gl.RGBA16F, gl.R16F, HALF_FLOAT, HALF_FLOAT_OES].some((half) => half === stored || half === type);
      const texelBytes = (format === gl.RGBA ? 4 : 1) * (isHalf ? 2 : type === gl.FLOAT ? 4 : 1);
      if (type) sizes.set(context.getParameter(gl.TEXTURE_BINDING_2D), width * height * texelBytes);
    });
  }
  return () => [...sizes.values()].reduce((sum, bytes) => sum + bytes, 0);
}

/** What the call gives for a model behind any back end. */
export async function answerOf(backend: Omit<Backend, 'dispose'>, { call, picture }: Experiment): Promise<Answer> {
  if (call.method === 'predict') return predict(backend as Backend, picture, call.options);
  const input = prepareInput(picture, backend.inputs, backend.recipe, call.options);
  return { task: 'run', outputs: await backend.run({ [input.name]: input }) };
}

async function outputsOf(backend: Omit<Backend, 'dispose'>, experiment: Experiment): Promise<Tensor[]> {
  let outputs: Tensor[] = [];
  await answerOf({ ...backend, run: async (feeds) => (outputs = await backend.run(feeds)) }, experiment);
  return outputs;
}

async function time(open: () => Promise<Opened>, experiment: Experiment): Promise<Run> {
  const gpuBytes = meterTextures();
  const began = performance.now();
  const opened = await open();
  const startupMs = performance.now() - began;
  const outputs = opened.backend ? await outputsOf(opened.backend, experiment) : [];
  const times: number[] = [];
  let answer: Answer;
  do {
    const before = performance.now();
    answer = await opened.answer();
    times.push(performance.now() - before);
  } while (times.length < MOST_PREDICTIONS && times.reduce((a, b) => a + b) < PATIENCE_MS);
  const predictionMs = times.sort((a, b) => a - b)[times.length >> 1]!;
  return { answer, outputs, startupMs, predictionMs, gpuBytes: gpuBytes() };
}

/**
 * `prepare` loads the runtime, which is not timed, and returns a function that opens the model.
 * The time of a prediction is the median of a few. A failure is the runtime's, unless the task does not suit the model.
 */
export async function measure(
  runtime: string,
  prepare: () => Promise<() => Promise<Opened>>,
  experiment: Experiment,
): Promise<Run> {
  try {
    return await time(await prepare(), experiment);
  } catch (cause) {
    if (cause instanceof Problem) throw cause;
    const isMisuse = cause instanceof Error && cause.name === 'UsageError';
    const [reason] = messageOf(cause).split('\n');
    throw problem(isMisuse ? 'wrong-task' : 'run-failed', reason!, { values: { runtime } });
  }
}
