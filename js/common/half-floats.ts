// Lists of half floats, for engines with and without Float16Array.
import { getFloat16, setFloat16 } from '@petamoriken/float16';

const scratch = new DataView(new ArrayBuffer(2));
let valuesByBits: Float32Array | undefined;

function valueOf(bits: number): number {
  scratch.setUint16(0, bits);
  return getFloat16(scratch, 0);
}

/** Weights run to millions, so each of the 65,536 values is worked out only once. */
export function decodeHalves(bits: Uint16Array, values: Float32Array = new Float32Array(bits.length)): Float32Array {
  const table = (valuesByBits ??= new Float32Array(65536).map((_, index) => valueOf(index)));
  for (let i = 0; i < bits.length; i++) values[i] = table[bits[i]!]!;
  return values;
}

export function encodeHalves(values: ArrayLike<number>): Uint16Array {
  return new Uint16Array(values.length).map((_, index) => {
    setFloat16(scratch, 0, values[index]!);
    return scratch.getUint16(0);
  });
}
