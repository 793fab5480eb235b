// The entry for dev servers. Vite's moves a dependency's code away from its files. Version 7 can find them again only by
// the package's name, and version 8 only by a relative path, so each core is named in both ways.
import { createLibrary } from './library/library.js';
import { fetchBytes, standardPlatform } from './core/platform.js';

export { ModelError, UsageError } from './common/errors.js';

/** A name that was taken for a relative path still ends as it was written. */
const either = (byName: URL, byPath: URL) => (/\/paddlejs-opt\/[^/]+$/.test(byName.pathname) ? byPath : byName);

// Bundlers look for exactly these expressions.
const plain = () => either(new URL('paddlejs-opt/core.wasm', import.meta.url), new URL('./core.wasm', import.meta.url));
const simd = () =>
  either(new URL('paddlejs-opt/core-simd.wasm', import.meta.url), new URL('./core-simd.wasm', import.meta.url));
const lean = () =>
  either(new URL('paddlejs-opt/core-lean.wasm', import.meta.url), new URL('./core-lean.wasm', import.meta.url));

export const { init, optimize, inspect, check, evaluate, openEvaluator, compare, listPasses } = createLibrary(
  standardPlatform((hasSimd) => (hasSimd ? simd() : plain()), fetchBytes, lean),
);
