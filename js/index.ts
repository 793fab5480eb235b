// The entry for pages and workers, and the one that declares the types of every entry.
import { createLibrary } from './library/library.js';
import { fetchBytes, standardPlatform } from './core/platform.js';

export { ModelError, UsageError } from './common/errors.js';
export type * from './types.js';

export const { init, optimize, inspect, check, evaluate, openEvaluator, compare, listPasses } = createLibrary(
  // Bundlers look for exactly these expressions, and copy the files.
  standardPlatform(
    (hasSimd) => (hasSimd ? new URL('./core-simd.wasm', import.meta.url) : new URL('./core.wasm', import.meta.url)),
    fetchBytes,
    () => new URL('./core-lean.wasm', import.meta.url),
  ),
);
