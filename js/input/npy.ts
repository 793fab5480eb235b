// Reads NumPy's .npy files.
import { getFloat16 } from '@petamoriken/float16';
import { UsageError } from '../common/errors.js';

type ReadValue = (view: DataView, offset: number, littleEndian: boolean) => number;

export const NPY_MAGIC = '\x93NUMPY';
/** NumPy itself refuses far shorter headers. */
const LONGEST_HEADER = 65535;
/** The header lies within so many bytes from the start. */
export const NPY_START_BYTES = 12 + LONGEST_HEADER;

// In two halves, as a mini-program's engine may have no BigInt.
const longReader =
  (readHigh: 'getInt32' | 'getUint32'): ReadValue =>
  (view, offset, littleEndian) => {
    const [low, high] = littleEndian ? [offset, offset + 4] : [offset + 4, offset];
    return view[readHigh](high, littleEndian) * 2 ** 32 + view.getUint32(low, littleEndian);
  };

/** By NumPy's code for the type: a letter for its kind, and its size in bytes. */
const READERS: Record<string, ReadValue> = {
  b1: (view, offset) => (view.getUint8(offset) ? 1 : 0),
  i1: (view, offset) => view.getInt8(offset),
  u1: (view, offset) => view.getUint8(offset),
  i2: (view, offset, littleEndian) => view.getInt16(offset, littleEndian),
  u2: (view, offset, littleEndian) => view.getUint16(offset, littleEndian),
  i4: (view, offset, littleEndian) => view.getInt32(offset, littleEndian),
  u4: (view, offset, littleEndian) => view.getUint32(offset, littleEndian),
  i8: longReader('getInt32'),
  u8: longReader('getUint32'),
  f2: getFloat16,
  f4: (view, offset, littleEndian) => view.getFloat32(offset, littleEndian),
  f8: (view, offset, littleEndian) => view.getFloat64(offset, littleEndian),
};

const latin1 = (bytes: Uint8Array): string => String.fromCharCode(...bytes);

export const isNpy = (bytes: Uint8Array): boolean => latin1(bytes.subarray(0, NPY_MAGIC.length)) === NPY_MAGIC;

/** `bytes` may be only the start of the file. */
export function parseNpyHeader(bytes: Uint8Array, fileSize: number) {
  const headerStart = bytes[6] === 1 ? 10 : 12;
  const headerLength = bytes.subarray(8, headerStart).reduceRight((length, byte) => length * 256 + byte, 0);
  const dataStart = headerStart + headerLength;
  if (headerLength > LONGEST_HEADER || dataStart > bytes.length) throw new UsageError('The .npy sample is damaged.');
  const header = latin1(bytes.subarray(headerStart, dataStart));

  const [, order, code = ''] = /'descr': *'([<>|=])([a-z]\d)'/.exec(header) ?? [];
  const read = READERS[code];
  if (!read || /'fortran_order': *True/.test(header)) {
    throw new UsageError('A .npy sample must hold floats, integers or booleans, in C order.');
  }
  const shape = (/'shape': *\(([^)]*)\)/.exec(header)?.[1]?.match(/\d+/g) ?? []).map(Number);
  const count = shape.reduce((product, size) => product * size, 1);
  const width = Number(code[1]);
  if (fileSize - dataStart !== count * width) {
    throw new UsageError(`The .npy sample does not hold the values of its shape, [${shape.join()}].`);
  }
  const valueAt = (view: DataView, index: number) => read(view, dataStart + index * width, order !== '>');
  return { shape, count, valueAt };
}

export function parseNpy(bytes: Uint8Array): { values: Float32Array; shape: number[] } {
  const { shape, count, valueAt } = parseNpyHeader(bytes, bytes.length);
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  return { values: new Float32Array(count).map((_, index) => valueAt(view, index)), shape };
}
