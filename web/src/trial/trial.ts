// Runs the original and the result on one picture, and compares their answers.
import type { Result } from '../conversion.js';
import type { Files } from '../files/model-files.js';
import { diagnosticsOf } from '../problem.js';
import { optionsFor } from '../settings.js';
import { type Control, inWorker } from '../work/client.js';
import type { Diagnostic, Difference } from 'paddlejs-opt';
import { type Compare, differenceOf } from './difference.js';
import type { Experiment, Original, OriginalJob, Run } from './job.js';

/** The relative difference that float arithmetic in another order can explain. */
export const TOLERANCE = 1e-3;

export interface Trial {
  result: Run;
  /** The original in Paddle.js, or why it failed there. Neither, if it could not be tried. */
  original?: Run;
  originalFailure?: Diagnostic;
  /** The original on the CPU, asked whenever the runtime does not confirm the result. */
  reference?: Run;
  referenceFailure?: Diagnostic;
  /** From the reference if there is one, or else from the original. */
  difference?: Difference;
  /** The runtime's answer to the original is not what the original means. */
  originalIsWrong: boolean;
}

/** The runtime takes only its own format, whole, at the size that it was made for. */
function runsAsItIs({ model, report, settings }: Result): boolean {
  const sizeOf = (shape: number[] = []) => [1, 1, 1, 1, ...shape].slice(-4).join();
  const isResized = sizeOf(model.summary?.inputs[0]?.shape) !== sizeOf(report.after.inputs[0]?.shape);
  return report.before.format === 'paddlejs' && !optionsFor(settings).outputs && !isResized;
}

/** A browser cannot require a mini-program's modules, so it gets the same graph and weights as plain files. */
async function runnableFiles({ model, settings, files }: Result, { signal }: Control): Promise<Files> {
  if (settings.target !== 'miniprogram') return files;
  const options = optionsFor({ ...settings, target: 'web', verify: false });
  return (await inWorker({ signal }, 'optimize', { files: model.files, entry: model.entry }, options)).files;
}

function originalOf({ model: { files, entry }, settings, report }: Result): Original {
  const { inputShape, inputValues, outputs } = optionsFor(settings);
  const { recipe, before, after } = report;
  return {
    files,
    entry,
    options: { inputShape, inputValues, outputs },
    recipe,
    inputs: after.inputs,
    outputs: before.outputs,
  };
}

/** `onResult` gets the result's run as soon as there is one, since the original may take much longer. */
export async function runTrial(
  results: Result[],
  experiment: Experiment,
  control: Control,
  onResult: (run: Run) => void,
): Promise<Trial> {
  const announce = (stage: string) => control.onProgress?.({ stage, done: 0, total: 0 });
  async function tryOriginal(engine: OriginalJob['engine']): Promise<[Run?, Diagnostic?]> {
    announce(engine === 'cpu' ? 'evaluate' : 'runOriginal');
    try {
      return [await inWorker(control, 'runOriginal', { ...experiment, engine, models: results.map(originalOf) })];
    } catch (cause) {
      control.signal.throwIfAborted();
      return [undefined, diagnosticsOf(cause)[0]];
    }
  }

  const compare: Compare = (expected, actual) => inWorker(control, 'compare', expected, actual);

  announce('runResult');
  const models = await Promise.all(results.map((result) => runnableFiles(result, control)));
  const runtime = results[0]!.settings.target === 'onnx' ? 'onnxruntime' : 'paddlejs';
  const result = await inWorker(control, 'runResult', { ...experiment, models, runtime });
  onResult(result);

  const [original, originalFailure] = results.every(runsAsItIs) ? await tryOriginal('paddlejs') : [];
  const trial = { result, original, originalFailure, originalIsWrong: false };
  const difference = original && (await differenceOf(original, result, compare));
  // With half floats both may be wrong in the same way.
  if (difference && difference.relative <= TOLERANCE && !experiment.halfFloats) return { ...trial, difference };

  const [reference, referenceFailure] = await tryOriginal('cpu');
  if (!reference) return { ...trial, difference, referenceFailure };
  const originalIsWrong =
    !!original && !experiment.halfFloats && (await differenceOf(reference, original, compare)).relative > TOLERANCE;
  return { ...trial, reference, difference: await differenceOf(reference, result, compare), originalIsWrong };
}
