// Real input tensors: numbers, raw float32 bytes, or NumPy's .npy file.
import { UsageError } from './errors.js';
import { isNpy, parseNpy } from './npy.js';
import type { Diagnostic, EvaluateOptions, SampleInput } from './types.js';
import { isBytes, kindOf, viewOf } from './value-kinds.js';

export interface Sample {
  /** A copy, which the caller cannot change. */
  values: Float32Array;
  shape?: number[];
}

/** These are what a file is read into. Every other typed array holds the values themselves. */
const FILE_CONTENTS = ['ArrayBuffer', 'DataView', 'Uint8Array'];

function parse(sample: SampleInput): Sample {
  const kind = kindOf(sample);
  if (isBytes(sample) && isNpy(viewOf(sample))) return parseNpy(viewOf(sample));
  if (isBytes(sample) && FILE_CONTENTS.includes(kind)) {
    if (sample.byteLength % 4 !== 0) throw new UsageError('The sample is neither a .npy file nor raw float32 values.');
    return { values: new Float32Array(viewOf(sample).slice().buffer) };
  }
  if (kind.startsWith('Big')) return { values: Float32Array.from(sample as BigInt64Array, Number) };
  return { values: new Float32Array(sample as ArrayLike<number>) };
}

/** An array of numbers is one sample, and an array of anything else is a list of samples. */
export function listOfSamples(option: EvaluateOptions['sample']): readonly SampleInput[] {
  if (option === undefined) return [];
  const isList = Array.isArray(option) && typeof option[0] === 'object';
  return isList ? (option as SampleInput[]) : [option as SampleInput];
}

export function samplesOf(option: EvaluateOptions['sample']): Sample[] {
  const samples = listOfSamples(option).map(parse);
  if (samples.some(({ values }) => values.length === 0)) throw new UsageError('The sample is empty.');
  return samples;
}

/** One NaN would spread through the model, and no difference could be measured after it. */
export function nonFiniteSamples(samples: Sample[]): Diagnostic[] {
  return samples.flatMap(({ values }, number): Diagnostic[] => {
    const index = values.findIndex((value) => !Number.isFinite(value));
    if (index < 0) return [];
    const which = samples.length > 1 ? `sample ${number + 1}` : 'the sample';
    const message = `${which} holds ${values[index]} at index ${index}`;
    const hint = 'Every value must be finite, and within the range of float32.';
    return [{ id: 'wrong-sample', severity: 'error', message, hint }];
  });
}
