// Tells whether an ONNX file is still as we wrote it. Tools that edit one keep the name of its producer.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import CRC32 from 'crc-32';
import { startOf } from './contents.js';
import { Obstacle } from './replace-files.js';

/** The file opens with the format's version, and this follows. */
const PRODUCER = '\x12\x0cpaddlejs-opt';
/** Its last entry of metadata, up to the eight hex digits of the CRC-32 of all that comes before the entry. */
const CHECKSUM_ENTRY = '\x72\x21\x0a\x15paddlejs-opt.checksum\x12\x08';

/** Throws for a file of ours that has been edited since. One from a release without checksums counts as untouched. */
export function isEarlierOnnx(path: string): boolean {
  const start = startOf(path);
  if (start[0] !== '\x08' || !start.startsWith(PRODUCER, 2)) return false;
  const bytes = readFileSync(path);
  const entryAt = bytes.lastIndexOf(CHECKSUM_ENTRY, undefined, 'latin1');
  if (entryAt < 0) return true;
  // One byte more than the digits, as nothing may follow them.
  const recorded = bytes.subarray(entryAt + CHECKSUM_ENTRY.length).toString('latin1', 0, 9);
  if (recorded === (CRC32.buf(bytes.subarray(0, entryAt)) >>> 0).toString(16).padStart(8, '0')) return true;
  throw new Obstacle(
    `${basename(path)} was changed after paddlejs-opt wrote it`,
    'Remove it if you do not need those changes, or choose another output.',
  );
}
