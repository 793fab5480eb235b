// The entry for Node, which reads the core from disk.
import { createLibrary } from './library/library.js';
import { readOrFetch } from './core/node-platform.js';
import { standardPlatform } from './core/platform.js';

export { ModelError, UsageError } from './common/errors.js';

export const { init, optimize, inspect, check, evaluate, openEvaluator, compare, listPasses } = createLibrary(
  standardPlatform(
    (hasSimd) => (hasSimd ? new URL('./core-simd.wasm', import.meta.url) : new URL('./core.wasm', import.meta.url)),
    readOrFetch,
  ),
);
