import { readFile } from 'node:fs/promises';
import { fetchBytes } from './platform.js';

/** In Node, a module's location is a path unless it says otherwise. */
export function readOrFetch(location: string | URL): Promise<ArrayBuffer | Uint8Array> {
  const text = String(location);
  return /^(https?|data):/.test(text) ? fetchBytes(text) : readFile(text.startsWith('file:') ? new URL(text) : text);
}
