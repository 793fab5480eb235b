// The engine for dev servers, which names each module in two ways.
import { either } from '../core/development-urls.js';
import { fetchBytes, standardPlatform } from '../core/platform.js';
import { fastestOf } from './choice.js';
import { moduleLoader } from './module.js';

// Bundlers look for exactly these expressions.
const relaxed = () =>
  either(
    new URL('paddlejs-opt/engine-relaxed.wasm', import.meta.url),
    new URL('./engine-relaxed.wasm', import.meta.url),
  );
const simd = () =>
  either(new URL('paddlejs-opt/engine-simd.wasm', import.meta.url), new URL('./engine-simd.wasm', import.meta.url));

export const loadModule = moduleLoader(standardPlatform(() => fastestOf(relaxed, simd), fetchBytes));
