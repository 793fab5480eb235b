// Runs the original, with the same preparing of the picture and reading of the answer as its result gets.
import { type Backend, type Feed, createReader } from 'paddlejs-opt/run';
import { modelInput } from '../files/source.js';
import { type Original, type OriginalJob, type Run, asTeam } from './job.js';
import { type Opened, answerOf, measure } from './measure.js';

type Engine = (original: Original) => Promise<Backend['run']>;

/** Paddle.js output renames its one input, and pads its shape to four dimensions. */
const onCpu: Engine = async (original) => {
  const { openEvaluator } = await import('paddlejs-opt');
  const evaluator = await openEvaluator(await modelInput(original), original.options);
  return async (feeds) => {
    const own = evaluator.inputs.map(({ name, shape }): [string, Feed] => {
      const feed = feeds[name] ?? Object.values(feeds)[0]!;
      return [name, { shape: feed.shape.slice(-shape.length), data: feed.data }];
    });
    return (await evaluator.run(Object.fromEntries(own))).outputs;
  };
};

async function open(job: OriginalJob, engine: Engine): Promise<Opened> {
  const backends: Backend[] = [];
  for (const original of job.models) {
    const { inputs, recipe } = original;
    // Ending the worker frees them.
    backends.push({ inputs, recipe, run: await engine(original), dispose: () => Promise.resolve() });
  }
  const [backend] = backends;
  if (job.call.method !== 'read') return { backend, answer: () => answerOf(backend!, job) };
  const read = createReader(asTeam(backends), job.call.options);
  return { answer: async () => ({ task: 'read', lines: await read(job.picture) }) };
}

export function runOriginal(job: OriginalJob): Promise<Run> {
  const prepare = async () => {
    const engine = job.engine === 'cpu' ? onCpu : (await import('./stock-runner.js')).stockRunners(job.halfFloats);
    return () => open(job, engine);
  };
  return measure(job.engine === 'cpu' ? 'paddlejs-opt' : 'Paddle.js', prepare, job);
}
