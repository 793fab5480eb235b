// The entry for dev servers. Vite's moves a dependency's code away from its files, and can find them again only by
// the package's name.
import { createLibrary } from './library.js';
import { fetchBytes, standardPlatform } from './platform.js';

export { ModelError, UsageError } from './errors.js';

export const { init, optimize, inspect, check, evaluate, openEvaluator, listPasses } = createLibrary(
  standardPlatform(
    (hasSimd) =>
      hasSimd
        ? new URL('paddlejs-opt/core-simd.wasm', import.meta.url)
        : new URL('paddlejs-opt/core.wasm', import.meta.url),
    fetchBytes,
    () => new URL('paddlejs-opt/core-lean.wasm', import.meta.url),
  ),
);
