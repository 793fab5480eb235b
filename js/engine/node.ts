// The engine for Node.
import { readOrFetch } from '../core/node-platform.js';
import { standardPlatform } from '../core/platform.js';
import { fastestOf } from './choice.js';
import { moduleLoader } from './module.js';

const relaxed = () => new URL('./engine-relaxed.wasm', import.meta.url);
const simd = () => new URL('./engine-simd.wasm', import.meta.url);

export const loadModule = moduleLoader(standardPlatform(() => fastestOf(relaxed, simd), readOrFetch));
