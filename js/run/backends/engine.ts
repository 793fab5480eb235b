// Runs a model on the CPU, with our own engine. Its code is fetched only when a model needs it.
import { ModelError } from '../../common/errors.js';
import { joined } from '../../common/join-bytes.js';
import type { Engine, EngineModel, EngineOptions } from '../../engine/types.js';
import type { Evaluator, ModelInput } from '../../types.js';
import type { Backend } from '../backend.js';
import type { ModelFiles } from '../sources.js';

/** Gives nothing where there is no SIMD, or where the site serves only the library's cores. */
export async function loadEngine(): Promise<Engine | undefined> {
  try {
    return await (await import('../../engine/browser.js')).loadEngine();
  } catch {
    return undefined;
  }
}

/** Each bundle has its own classes of errors, and callers test for ours. */
function asOurs(cause: unknown): never {
  const { name, diagnostics } = cause as ModelError;
  throw name === 'ModelError' ? new ModelError(diagnostics) : cause;
}

async function backendOf(opening: Promise<Evaluator & Partial<EngineModel>>): Promise<Backend> {
  const evaluator = await opening.catch(asOurs);
  return {
    inputs: evaluator.inputs,
    recipe: evaluator.recipe,
    runsAtOnce: true,
    lanes: evaluator.lanes ?? 1,
    givesBestClass: evaluator.classCount !== undefined,
    classCount: evaluator.classCount,
    run: async (feeds) => (await evaluator.run(feeds).catch(asOurs)).outputs,
    dispose: () => Promise.resolve(evaluator.dispose()),
  };
}

/** The library's core holds the engine too, beside the readers of every format. It is the larger download. */
export async function openInLibrary(input: ModelInput, inputShape?: readonly number[]): Promise<Backend> {
  const { openEvaluator } = await import('../../index.js');
  return backendOf(openEvaluator(input, { inputShape }));
}

/** `loading` may have been started while the model was still on its way. */
export async function openOnEngine(
  model: ModelFiles,
  { inputShape, threads, bestClass }: EngineOptions & { inputShape?: readonly number[] } = {},
  loading?: Promise<Engine | undefined>,
): Promise<Backend> {
  if (!('onnx' in model)) return openInLibrary({ model: model.json, weights: [joined(model.chunks)] }, inputShape);
  const engine = inputShape ? undefined : await (loading ?? loadEngine());
  if (engine) return backendOf(engine.open(model.onnx, { threads, bestClass }));
  return openInLibrary({ files: { 'model.onnx': joined(model.onnx) } }, inputShape);
}
