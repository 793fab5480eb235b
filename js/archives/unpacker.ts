// Unpacks .zip, .tar, .tar.gz and .gz files in memory, up to a limit, for the command and for the page.
import { unzipSync } from 'fflate';
import { unpackTar } from 'modern-tar';
import { ModelError, messageOf } from '../common/errors.js';
import { Refusal, archiveKindOf, isLitter } from './kind.js';
import { type Entries, linkedFiles, plainPath, targetOf } from './links.js';
import { hasValidChecksums } from './zip-checksums.js';

const MAX_UNPACKED_BYTES = 512e6;
const MAX_ENTRIES = 20_000;

/** By their numbers in a zip. We read only 0, which stores a file as it is, and 8, which is Deflate. */
const OTHER_METHODS: Record<number, string> = { 9: 'Deflate64', 12: 'bzip2', 14: 'LZMA', 93: 'Zstandard', 95: 'XZ' };
const LONGEST_LINK = 1024;

/** A zip stores a symbolic link as a small file that holds the path of its target. fflate does not give the mark for it. */
function linksInZip(files: Entries): Map<string, string> {
  const paths = new Set(files.map(([path]) => path));
  const targets = files
    .filter(([, content]) => content.length <= LONGEST_LINK)
    .map(([path, content]) => [path, targetOf(path, new TextDecoder().decode(content))] as const);
  return new Map(targets.filter(([path, target]) => target !== path && paths.has(target)));
}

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
      return (await this.entriesOf(path, bytes)).filter(([name]) => name && !isLitter(name));
    } catch (cause) {
      if (cause instanceof ModelError) throw cause;
      const message = `${path} cannot be unpacked: ${cause instanceof RangeError ? 'it ends too soon' : messageOf(cause)}`;
      const hint =
        cause instanceof Refusal
          ? "Unpack it yourself, and use the model's folder."
          : 'Download it again. If it has a password, unpack it yourself.';
      throw new ModelError([{ id: 'broken-archive', severity: 'error', message, hint, file: path }]);
    }
  }

  private async entriesOf(path: string, bytes: Uint8Array): Promise<Entries> {
    const kind = archiveKindOf(bytes);
    if (kind === 'zip') return this.unzip(bytes);
    if (kind === undefined) throw new Error('it is not a zip or tar file');
    if (kind === 'tar') this.spend(bytes.length, 0);
    const content = kind === 'gzip' ? await this.gunzip(bytes) : bytes;
    if (archiveKindOf(content) === 'tar') return this.untar(content);
    return [[path.replace(/^.*[/\\]|\.gz$/gi, ''), content]];
  }

  private unzip(bytes: Uint8Array): Entries {
    // No entry is unpacked beyond the size that it declares, so a first round adds those up and unpacks nothing.
    unzipSync(bytes, {
      filter: ({ compression, originalSize, size }) => {
        const method = OTHER_METHODS[compression];
        if (method) throw new Refusal(`it is compressed with ${method}`);
        return !this.spend(Math.max(originalSize, size), 1);
      },
    });
    const entries = Object.entries(unzipSync(bytes, { filenameDecoder: unmarkedName }));
    if (
      !hasValidChecksums(
        bytes,
        entries.map(([, content]) => content),
      )
    )
      throw new Error('a checksum is wrong');
    const files = entries.flatMap(([name, content]): Entries =>
      /[/\\]$/.test(name) ? [] : [[plainPath(name), content]],
    );
    const links = linksInZip(files);
    return this.withLinks(
      files.filter(([path]) => !links.has(path)),
      links,
    );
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

  /** Strictly, or a tar that is cut between two files would pass for a whole one. */
  private async untar(bytes: Uint8Array): Promise<Entries> {
    const files: Entries = [];
    const links = new Map<string, string>();
    for (const { header, data } of await unpackTar(bytes, { strict: true, filter: () => this.spend(0, 1) })) {
      const { type, linkname = '' } = header;
      const path = plainPath(header.name);
      if (type === 'file') files.push([path, data ?? new Uint8Array()]);
      if (type === 'link') links.set(path, plainPath(linkname));
      if (type === 'symlink') links.set(path, targetOf(path, linkname));
    }
    return this.withLinks(files, links);
  }

  private withLinks(files: Entries, links: Map<string, string>): Entries {
    const linked = linkedFiles(files, links);
    for (const [, content] of linked) this.spend(content.length, 0);
    return [...files, ...linked];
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
