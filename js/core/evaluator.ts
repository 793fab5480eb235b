// Answers from the core: of one evaluation, and of a model that stays open for many.
import type { CoreSession } from '#core';
import { ModelError, UsageError } from '../common/errors.js';
import { viewOf } from '../common/value-kinds.js';
import { type CheckedFeed, feedsFor } from '../input/feeds.js';
import { forLibrary } from '../library/remedies.js';
import type * as T from '../types.js';
import type { Reply } from './core.js';

export type Answer = Reply<Pick<T.Report, 'before' | 'recipe'>>;

/** A tensor crosses as float32 if it is that, and else as float64. */
const valuesOf = (dtype: string, { buffer }: Uint8Array) =>
  dtype === 'float32' ? new Float32Array(buffer) : new Float64Array(buffer);

export function evaluateResultOf({ body, files }: Answer): T.EvaluateResult {
  const outputs = body.before.outputs.map((output, index) => ({
    ...output,
    data: valuesOf(output.dtype, files[index]!),
  }));
  return { outputs, diagnostics: body.diagnostics };
}

function runOn(
  session: CoreSession,
  { inputs, outputs }: T.Summary,
  feeds: Record<string, CheckedFeed>,
): T.EvaluateResult {
  for (const [index, { name }] of inputs.entries()) {
    const { shape, data } = feeds[name]!;
    const room = session.inputRoom(index, shape);
    if (room.length > 0) room.set(viewOf(data));
  }
  const failure = session.run();
  if (failure) return { outputs: [], diagnostics: (JSON.parse(failure) as Answer['body']).diagnostics };
  const answerAt = (output: T.TensorInfo, index: number) => ({
    ...output,
    shape: session.outputShape(index),
    data: valuesOf(output.dtype, session.outputBytes(index).slice()),
  });
  return { outputs: outputs.map(answerAt), diagnostics: [] };
}

/** The model has an instance to itself, as that is the only way to give memory back. Nothing else may keep hold of it. */
export function evaluatorOf({ body: { before, recipe }, withSession }: Answer): T.Evaluator {
  function runNow(given: T.Inputs): T.EvaluateResult {
    if (!withSession) throw new UsageError('This model has been disposed of.');
    const feeds = feedsFor(before.inputs, given);
    const result = withSession((session) => runOn(session, before, feeds));
    if (result.diagnostics.length > 0) throw new ModelError(result.diagnostics.map(forLibrary));
    return result;
  }
  return {
    inputs: before.inputs,
    recipe,
    run: (given) => new Promise((resolve) => resolve(runNow(given))),
    dispose: () => (withSession = undefined),
  };
}
