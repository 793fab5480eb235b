// An archive's kind is told by its content, as downloads are often misnamed.

export const ARCHIVE_START_BYTES = 512;

export function archiveKindOf(start: Uint8Array): 'zip' | 'gzip' | 'tar' | undefined {
  const hasMark = (offset: number, mark: string) =>
    String.fromCharCode(...start.subarray(offset, offset + mark.length)) === mark;
  if (hasMark(0, 'PK\x03\x04')) return 'zip';
  if (hasMark(0, '\x1f\x8b')) return 'gzip';
  return hasMark(257, 'ustar\0') || hasMark(257, 'ustar  \0') ? 'tar' : undefined;
}

/** The archive is sound, so it would not help to download it again. */
export class Refusal extends Error {}

/** What archivers, Jupyter and version control leave beside real files. */
export const isLitter = (path: string): boolean =>
  /(^|\/)(\._|\.DS_Store$|\.git\/|\.ipynb_checkpoints\/|__MACOSX\/)/.test(path);
