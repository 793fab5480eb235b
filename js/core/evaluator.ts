// The reference evaluator's answers, and a model that stays loaded for many of them.
import type { Job, Reply } from './core.js';
import { UsageError } from '../common/errors.js';
import { feedsFor } from '../input/feeds.js';
import { Source, ownFile } from '../input/source.js';
import type * as T from '../types.js';
import { viewOf } from '../common/value-kinds.js';

type Answer = Reply<Pick<T.Report, 'before'>>;

export function evaluateResultOf({ body, files }: Answer): T.EvaluateResult {
  const outputs = body.before.outputs.map((output, index) => {
    const buffer = files[index]?.buffer as ArrayBuffer;
    return { ...output, data: output.dtype === 'float32' ? new Float32Array(buffer) : new Float64Array(buffer) };
  });
  return { outputs, diagnostics: body.diagnostics };
}

/** `call` reaches the core that has opened the model. Nothing else may keep hold of that core. */
export function evaluatorOf(
  { inputs, recipe }: Pick<T.Evaluator, 'inputs' | 'recipe'>,
  call?: (job: Job) => Promise<Answer>,
): T.Evaluator {
  return {
    inputs,
    recipe,
    async run(given) {
      if (!call) throw new UsageError('This model has been disposed of.');
      const feeds = Object.entries(feedsFor(inputs, given));
      const inputShapes = Object.fromEntries(feeds.map(([name, { shape }]) => [name, shape]));
      const source = new Source(new Map(feeds.map(([name, { data }]) => [name, ownFile(viewOf(data))])), {});
      return evaluateResultOf(await call({ options: { command: 'predict', inputShapes }, source }));
    },
    dispose: () => (call = undefined),
  };
}
