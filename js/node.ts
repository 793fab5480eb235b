// The entry for Node, which reads the core from disk.
import { readFile } from 'node:fs/promises';
import { createLibrary } from './library/library.js';
import { fetchBytes, standardPlatform } from './core/platform.js';

export { ModelError, UsageError } from './common/errors.js';

function download(location: string | URL): Promise<ArrayBuffer | Uint8Array> {
  const text = String(location);
  return /^(https?|data):/.test(text) ? fetchBytes(text) : readFile(text.startsWith('file:') ? new URL(text) : text);
}

export const { init, optimize, inspect, check, evaluate, openEvaluator, compare, listPasses } = createLibrary(
  standardPlatform(
    (hasSimd) => (hasSimd ? new URL('./core-simd.wasm', import.meta.url) : new URL('./core.wasm', import.meta.url)),
    download,
  ),
);
