// A real input tensor: numbers, raw float32 bytes, or NumPy's .npy file.
import { UsageError } from './errors.js';
import { viewOf } from './source.js';
import type { EvaluateOptions, SampleInput } from './types.js';

export interface Sample {
  values: ArrayLike<number>;
  shape?: number[];
}

const NPY_MAGIC = '\x93NUMPY';
const NPY_TYPES = new Map<string, Float32ArrayConstructor | Float64ArrayConstructor | Uint8ArrayConstructor>([
  ['<f4', Float32Array],
  ['<f8', Float64Array],
  ['|u1', Uint8Array],
]);

const ascii = (bytes: Uint8Array): string => String.fromCharCode(...bytes);

function parseNpy(bytes: Uint8Array): Sample {
  const headerStart = bytes[6] === 1 ? 10 : 12;
  const dataStart = headerStart + (bytes[8] ?? 0) + 256 * (bytes[9] ?? 0);
  const header = ascii(bytes.subarray(headerStart, dataStart));
  const Values = NPY_TYPES.get(/'descr': *'([^']*)'/.exec(header)?.[1] ?? '');
  if (!Values || /'fortran_order': *True/.test(header)) {
    throw new UsageError('A .npy sample must hold float32, float64 or uint8 values in C order.');
  }
  const shape = (/'shape': *\(([^)]*)\)/.exec(header)?.[1]?.match(/\d+/g) ?? []).map(Number);
  const data = bytes.slice(dataStart);
  if (data.length !== shape.reduce((count, size) => count * size, Values.BYTES_PER_ELEMENT)) {
    throw new UsageError(`The .npy sample does not hold the values of its shape, [${shape.join()}].`);
  }
  return { values: new Values(data.buffer), shape };
}

function parse(sample: SampleInput): Sample {
  if (Array.isArray(sample) || /Float\d+Array/.test(Object.prototype.toString.call(sample))) {
    return { values: sample as ArrayLike<number> };
  }
  const bytes = viewOf(sample as ArrayBuffer);
  if (ascii(bytes.subarray(0, NPY_MAGIC.length)) === NPY_MAGIC) return parseNpy(bytes);
  if (bytes.length % 4 !== 0) throw new UsageError('The sample is neither a .npy file nor raw float32 values.');
  return { values: new Float32Array(bytes.slice().buffer) };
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
