import { hasSimd } from '../core/platform.js';

// A module with one function, which swizzles a vector by itself in the relaxed way.
// prettier-ignore
const RELAXED_PROBE = Uint8Array.of(
  0, 97, 115, 109, 1, 0, 0, 0, // The header.
  1, 6, 1, 96, 1, 123, 1, 123, // Types: (v128) => v128.
  3, 2, 1, 0, // Functions.
  10, 11, 1, 9, 0, 32, 0, 32, 0, 253, 128, 2, 11, // Code: local.get 0, local.get 0, i8x16.relaxed_swizzle.
);

/** Throws where there is no SIMD. The library's plain core then runs the model. */
export function fastestOf(relaxed: () => URL, simd: () => URL): URL {
  if (!hasSimd()) throw new Error('WebAssembly has no SIMD here.');
  return WebAssembly.validate(RELAXED_PROBE) ? relaxed() : simd();
}
