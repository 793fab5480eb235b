// fflate does not check a zip's checksums, and a damaged weight would pass through everything else unnoticed.
import CRC32 from 'crc-32';

const DIRECTORY_MARK = 0x02014b50;
const CHECKSUM_OFFSET = 16;

/** Whether each file's CRC-32 is one that the zip's directory lists. */
export function hasValidChecksums(zip: Uint8Array, files: Uint8Array[]): boolean {
  const view = new DataView(zip.buffer, zip.byteOffset, zip.length);
  const unlisted = new Set(files.map((file) => CRC32.buf(file)));
  // The directory is at the end, so this stops early unless a file is damaged.
  for (let at = zip.length - CHECKSUM_OFFSET - 4; at >= 0 && unlisted.size > 0; at--) {
    if (view.getUint32(at, true) === DIRECTORY_MARK) unlisted.delete(view.getInt32(at + CHECKSUM_OFFSET, true));
  }
  return unlisted.size === 0;
}
