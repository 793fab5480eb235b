// Runs a model on the CPU, with the optimizer's own evaluator. The library and its core are fetched only now.
import { joined } from '../../common/join-bytes.js';
import type { ModelInput } from '../../types.js';
import type { Backend } from '../backend.js';
import type { ModelFiles } from '../sources.js';

export const inputForCore = (model: ModelFiles): ModelInput =>
  'onnx' in model ? { files: { 'model.onnx': model.onnx } } : { model: model.json, weights: [joined(model.chunks)] };

export async function openOnCore(input: ModelInput, inputShape?: readonly number[]): Promise<Backend> {
  const { openEvaluator } = await import('../../index.js');
  const evaluator = await openEvaluator(input, { inputShape });
  return {
    inputs: evaluator.inputs,
    recipe: evaluator.recipe,
    run: async (feeds) => (await evaluator.run(feeds)).outputs,
    dispose: () => Promise.resolve(evaluator.dispose()),
  };
}
