// Unpacks .zip, .tar and .tar.gz files in memory, up to a limit, for the command and for the page.
import { unzipSync } from 'fflate';
import { parseTar } from 'nanotar';
import { ModelError, messageOf } from '../common/errors.js';
import { archiveKindOf, isLitter } from './kind.js';
import { hasValidChecksums } from './zip-checksums.js';

const MAX_UNPACKED_BYTES = 512e6;
const MAX_ENTRIES = 20_000;

type Entries = [path: string, content: Uint8Array][];

/** Without Windows's separators, and without a leading "/", "./" or "../". */
const plainPath = (name: string) => name.replaceAll('\\', '/').replace(/^(\.{0,2}\/)+/, '');

/** For names that a zip does not mark as UTF-8. macOS writes UTF-8 all the same, and a Chinese Windows writes GBK. */
function unmarkedName(bytes: Uint8Array): string {
  const name = new TextDecoder().decode(bytes);
  return name.includes('\ufffd') ? new TextDecoder('gbk').decode(bytes) : name;
}

/** All the archives that one instance unpacks share the limits. */
export class Unpacker {
  private bytesLeft = MAX_UNPACKED_BYTES;
  private entriesLeft = MAX_ENTRIES;

  /** Gives the archive's real files. `read` is not called if its `size` alone is past the limit. */
  async unpack(path: string, size: number, read: () => Promise<Uint8Array>): Promise<Entries> {
    if (size > this.bytesLeft) this.spend(size, 0);
    const bytes = await read();
    try {
      return (await this.entriesOf(bytes))
        .map(([name, content]): Entries[number] => [plainPath(name), content])
        .filter(([name]) => name && !name.endsWith('/') && !isLitter(name));
    } catch (cause) {
      if (cause instanceof ModelError) throw cause;
      const message = `${path} cannot be unpacked: ${cause instanceof RangeError ? 'it ends too soon' : messageOf(cause)}`;
      const hint = 'Download it again. If it has a password, unpack it yourself.';
      throw new ModelError([{ id: 'broken-archive', severity: 'error', message, hint, file: path }]);
    }
  }

  private async entriesOf(bytes: Uint8Array): Promise<Entries> {
    const kind = archiveKindOf(bytes);
    if (kind === 'zip') return this.unzip(bytes);
    if (kind === 'gzip') return this.untar(await this.gunzip(bytes));
    this.spend(bytes.length, 0);
    return this.untar(bytes);
  }

  private unzip(bytes: Uint8Array): Entries {
    // No entry is unpacked beyond the size that it declares, so a first round adds those up and unpacks nothing.
    unzipSync(bytes, { filter: (file) => !this.spend(Math.max(file.originalSize, file.size), 1) });
    const files = unzipSync(bytes, { filenameDecoder: unmarkedName });
    if (!hasValidChecksums(bytes, Object.values(files))) throw new Error('a checksum is wrong');
    return Object.entries(files);
  }

  private async gunzip(bytes: Uint8Array): Promise<Uint8Array> {
    // The file ends with its unpacked size. If that is too large, all that is left to learn is whether it is damaged.
    const isTooLarge = new DataView(bytes.buffer, bytes.byteOffset).getUint32(bytes.length - 4, true) > this.bytesLeft;
    const reader = new Blob([bytes as BlobPart]).stream().pipeThrough(new DecompressionStream('gzip')).getReader();
    const pieces: BlobPart[] = [];
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      this.spend(piece.value.length, 0);
      if (!isTooLarge) pieces.push(piece.value);
    }
    return new Uint8Array(await new Blob(pieces).arrayBuffer());
  }

  private untar(bytes: Uint8Array): Entries {
    if (archiveKindOf(bytes) !== 'tar') throw new Error('it is not a zip or tar file');
    const files = parseTar(bytes, { filter: ({ type }) => this.spend(0, 1) && type === 'file' });
    return files.map(({ name, data }) => [name, data ?? new Uint8Array()]);
  }

  private spend(bytes: number, entries: number): true {
    this.bytesLeft -= bytes;
    this.entriesLeft -= entries;
    if (this.bytesLeft >= 0 && this.entriesLeft >= 0) return true;
    const limit = this.bytesLeft < 0 ? `${MAX_UNPACKED_BYTES / 1e6} MB` : `${MAX_ENTRIES} files`;
    const message = `the archive unpacks to more than ${limit}`;
    const hint = "Unpack it yourself, and use only the model's folder.";
    throw new ModelError([{ id: 'archive-too-large', severity: 'error', message, hint }]);
  }
}
