// The engine for pages and workers. The build puts each platform's entry in the place of this one.
import { fetchBytes, standardPlatform } from '../core/platform.js';
import { fastestOf } from './choice.js';
import { moduleLoader } from './module.js';

// Bundlers look for exactly these expressions, and copy the files.
const relaxed = () => new URL('./engine-relaxed.wasm', import.meta.url);
const simd = () => new URL('./engine-simd.wasm', import.meta.url);

export const loadModule = moduleLoader(standardPlatform(() => fastestOf(relaxed, simd), fetchBytes));
