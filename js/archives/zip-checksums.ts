// fflate does not check a zip's checksums, and a damaged weight would pass through everything else unnoticed.

const DIRECTORY_MARK = 0x02014b50;
const CHECKSUM_OFFSET = 16;

const CRC_OF_BYTE = Int32Array.from({ length: 256 }, (_, byte) => {
  for (let bit = 0; bit < 8; bit++) byte = (byte >>> 1) ^ (byte & 1 ? 0xedb88320 : 0);
  return byte;
});

function crc32(bytes: Uint8Array): number {
  let crc = -1;
  for (let index = 0; index < bytes.length; index++) crc = (crc >>> 8) ^ CRC_OF_BYTE[(crc ^ bytes[index]!) & 255]!;
  return ~crc;
}

/** Whether each file's CRC-32 is one that the zip's directory lists. */
export function hasValidChecksums(zip: Uint8Array, files: Uint8Array[]): boolean {
  const view = new DataView(zip.buffer, zip.byteOffset, zip.length);
  const unlisted = new Set(files.map(crc32));
  // The directory is at the end, so this stops early unless a file is damaged.
  for (let at = zip.length - CHECKSUM_OFFSET - 4; at >= 0 && unlisted.size > 0; at--) {
    if (view.getUint32(at, true) === DIRECTORY_MARK) unlisted.delete(view.getInt32(at + CHECKSUM_OFFSET, true));
  }
  return unlisted.size === 0;
}
