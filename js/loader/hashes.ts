// Tells whether a chunk is the one that its model.json was written with. The chunks of two trainings of one model have
// the same names and sizes, so nothing else shows that a cache or a deployment has mixed them.
import CRC32 from 'crc-32';
import type { ModelJson } from './expand.js';

export class WrongChunkError extends Error {
  constructor(name: string) {
    super(`${name} does not match its model.json. It is damaged, or left from another conversion of the model.`);
  }
}

export const chunkName = (index: number): string => `chunk_${index + 1}.dat`;

/** Undefined for the files of other tools, and of releases that recorded none. */
export const hashesOf = (json: ModelJson): readonly string[] | undefined => json.optimizer?.chunkHashes;

/** `pieces` are one chunk's bytes, in order. */
export const hasHash = (pieces: readonly Uint8Array[], hash: string): boolean =>
  pieces.reduce((crc, piece) => CRC32.buf(piece, crc), 0) >>> 0 === parseInt(hash, 16);

export function checkChunks(json: ModelJson, chunks: readonly Uint8Array[]): void {
  hashesOf(json)?.forEach((hash, index) => {
    const chunk = chunks[index];
    if (!chunk) throw new Error(`The model's ${chunkName(index)} is missing.`);
    if (!hasHash([chunk], hash)) throw new WrongChunkError(chunkName(index));
  });
}
