// The entry for dev servers, which names each core in two ways.
import { createLibrary } from './library/library.js';
import { either } from './core/development-urls.js';
import { fetchBytes, standardPlatform } from './core/platform.js';

export { ModelError, UsageError } from './common/errors.js';

// Bundlers look for exactly these expressions.
const plain = () => either(new URL('paddlejs-opt/core.wasm', import.meta.url), new URL('./core.wasm', import.meta.url));
const simd = () =>
  either(new URL('paddlejs-opt/core-simd.wasm', import.meta.url), new URL('./core-simd.wasm', import.meta.url));
const lean = () =>
  either(new URL('paddlejs-opt/core-lean.wasm', import.meta.url), new URL('./core-lean.wasm', import.meta.url));

export const { init, optimize, inspect, check, evaluate, openEvaluator, compare, listPasses } = createLibrary(
  standardPlatform((hasSimd) => (hasSimd ? simd() : plain()), fetchBytes, lean),
);
