// Real input tensors: numbers, raw float32 bytes, or NumPy's .npy file.
import { ModelError, UsageError } from '../common/errors.js';
import { pictureFormatOf } from './picture-formats.js';
import { isNpy, parseNpy, parseNpyHeader } from './npy.js';
import type { Diagnostic, EvaluateOptions, SampleInput } from '../types.js';
import { isBytes, kindOf, viewOf } from '../common/value-kinds.js';

export interface Sample {
  /** A copy, which the caller cannot change. */
  values: Float32Array;
  shape?: number[];
}

/** What is known of a sample before its values are read. */
interface Outline {
  length: number;
  shape?: number[];
}

/** A sample whose values are read only when they are wanted. The library takes one wherever it takes a SampleInput. */
export class LazySample {
  constructor(
    readonly outline: Outline,
    readonly read: () => Float32Array,
  ) {}
}

/** The most values that the evaluator can hold. */
const MOST_VALUES = 2 ** 28;

/** A sample of one of these types holds a file's bytes. Any other typed array holds the values themselves. */
const FILE_CONTENTS = ['ArrayBuffer', 'DataView', 'Uint8Array'];

/** A .npy file or raw float32 values, given the file's start. */
export function sampleInFile(start: Uint8Array, size: number, readAll: () => Uint8Array): LazySample {
  if (isNpy(start)) {
    const { count, shape } = parseNpyHeader(start, size);
    return new LazySample({ length: count, shape }, () => parseNpy(readAll()).values);
  }
  const format = pictureFormatOf(start);
  if (format) {
    throw new UsageError(
      `The sample is a ${format} picture, and the library takes only values. prepareInput of paddlejs-opt/run makes them.`,
    );
  }
  if (size % 4 !== 0) throw new UsageError('The sample is neither a .npy file nor raw float32 values.');
  return new LazySample({ length: size / 4 }, () => new Float32Array(new Uint8Array(readAll()).buffer));
}

function lazily(sample: SampleInput): LazySample {
  if (sample instanceof LazySample) return sample;
  const kind = kindOf(sample);
  if (isBytes(sample) && (isNpy(viewOf(sample)) || FILE_CONTENTS.includes(kind))) {
    return sampleInFile(viewOf(sample), sample.byteLength, () => viewOf(sample));
  }
  const numbers = sample as ArrayLike<number>;
  return new LazySample({ length: numbers.length }, () =>
    kind.startsWith('Big') ? Float32Array.from(numbers, Number) : new Float32Array(numbers),
  );
}

/** An array of numbers is one sample, and an array of anything else is a list of samples. */
export function listOfSamples(option: EvaluateOptions['sample']): readonly SampleInput[] {
  if (option === undefined) return [];
  const isList = Array.isArray(option) && typeof option[0] === 'object';
  return isList ? (option as SampleInput[]) : [option as SampleInput];
}

/** Refuses samples that are empty or too large for any model. */
export function outlinesOf(option: EvaluateOptions['sample']): Outline[] {
  const outlines = listOfSamples(option).map((sample) => lazily(sample).outline);
  if (outlines.some(({ length }) => length === 0)) throw new UsageError('The sample is empty.');
  const count = outlines.reduce((total, { length }) => total + length, 0);
  if (count <= MOST_VALUES) return outlines;
  const message = `the ${outlines.length > 1 ? 'samples hold' : 'sample holds'} ${count} values; the limit is ${MOST_VALUES}`;
  throw new ModelError([{ id: 'limit-exceeded', severity: 'error', message, values: { limit: MOST_VALUES } }]);
}

export const samplesOf = (option: EvaluateOptions['sample']): Sample[] =>
  listOfSamples(option)
    .map(lazily)
    .map(({ outline, read }) => ({ values: read(), shape: outline.shape }));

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
