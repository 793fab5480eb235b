// Unpacks .zip, .tar and .tar.gz files, up to a limit. The kind is told by content, as downloads are often misnamed.
import { unzipSync } from 'fflate';
import { parseTar } from 'nanotar';
import { Problem, messageOf, problem } from '../problem.js';
import { hasValidChecksums } from './zip-checksums.js';
import { type Files, baseName, folderOf, graphFiles, isLitter, readBytes } from './model-files.js';

const MAX_UNPACKED_BYTES = 512e6;
const MAX_ENTRIES = 20_000;

type Entries = [path: string, content: Uint8Array][];

/** What is left of the limits. All the archives of a drop share one. */
class Allowance {
  private bytes = MAX_UNPACKED_BYTES;
  private entries = MAX_ENTRIES;

  spend(bytes: number, entries: number): true {
    this.bytes -= bytes;
    this.entries -= entries;
    if (this.bytes >= 0 && this.entries >= 0) return true;
    const limit = this.bytes < 0 ? `${MAX_UNPACKED_BYTES / 1e6} MB` : `${MAX_ENTRIES} files`;
    throw problem('archive-too-large', `the archive unpacks to more than ${limit}`, {
      hint: "Unpack it yourself, and drop only the model's folder.",
    });
  }
}

const hasMark = (bytes: Uint8Array, offset: number, mark: string) =>
  String.fromCharCode(...bytes.subarray(offset, offset + mark.length)) === mark;

/** Without Windows's separators, and without a leading "/", "./" or "../". */
const plainPath = (name: string) => name.replaceAll('\\', '/').replace(/^(\.{0,2}\/)+/, '');

/** For names that a zip does not mark as UTF-8. macOS writes UTF-8 all the same, and a Chinese Windows writes GBK. */
function unmarkedName(bytes: Uint8Array): string {
  const name = new TextDecoder().decode(bytes);
  return name.includes('\ufffd') ? new TextDecoder('gbk').decode(bytes) : name;
}

function unzip(bytes: Uint8Array, allowance: Allowance): Entries {
  // No entry is unpacked beyond the size that it declares, so the declared sizes are what must be limited.
  const files = unzipSync(bytes, {
    filter: (file) => allowance.spend(Math.max(file.originalSize, file.size), 1),
    filenameDecoder: unmarkedName,
  });
  if (!hasValidChecksums(bytes, Object.values(files))) throw new Error('a checksum is wrong');
  return Object.entries(files);
}

async function gunzip(archive: Blob, allowance: Allowance): Promise<Uint8Array> {
  const reader = archive.stream().pipeThrough(new DecompressionStream('gzip')).getReader();
  const pieces: BlobPart[] = [];
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    allowance.spend(piece.value.length, 0);
    pieces.push(piece.value);
  }
  return new Uint8Array(await new Blob(pieces).arrayBuffer());
}

function untar(bytes: Uint8Array, allowance: Allowance): Entries {
  if (!hasMark(bytes, 257, 'ustar')) throw new Error('it is not a zip or tar file');
  const files = parseTar(bytes, { filter: ({ type }) => allowance.spend(0, 1) && type === 'file' });
  return files.map(({ name, data }) => [name, data ?? new Uint8Array()]);
}

async function entriesOf(path: string, archive: Blob, allowance: Allowance): Promise<Entries> {
  try {
    const start = await readBytes(path, archive.slice(0, 4));
    if (hasMark(start, 0, 'PK\x03\x04')) return unzip(await readBytes(path, archive), allowance);
    if (hasMark(start, 0, '\x1f\x8b')) return untar(await gunzip(archive, allowance), allowance);
    allowance.spend(archive.size, 0);
    return untar(await readBytes(path, archive), allowance);
  } catch (cause) {
    if (cause instanceof Problem) throw cause;
    const reason = cause instanceof RangeError ? 'it ends too soon' : messageOf(cause);
    throw problem('broken-archive', `${path} cannot be unpacked: ${reason}`, {
      file: path,
      hint: 'Download it again. If it has a password, unpack it yourself.',
    });
  }
}

/** Replaces each archive with a folder of its files. Archives beside a model are no part of it, and are left out. */
export async function unpack(dropped: Files): Promise<Files> {
  const ending = /\.(zip|tar|tgz|tar\.gz|gz)$/i;
  const wanted = [...dropped].filter(([path]) => !isLitter(path));
  const files = new Map(wanted.filter(([path]) => !ending.test(path)));
  if (graphFiles(files).length > 0) return files;

  const allowance = new Allowance();
  for (const [path, archive] of wanted.filter(([path]) => ending.test(path))) {
    const all = await entriesOf(path, archive, allowance);
    const entries = all
      .map(([name, content]) => [plainPath(name), content] as const)
      .filter(([name]) => baseName(name) && !isLitter(name));
    const folder = entries.every(([name]) => name.includes('/')) ? folderOf(path) : `${path.replace(ending, '')}/`;
    for (const [name, content] of entries) files.set(folder + name, new Blob([content as BlobPart]));
  }
  return files;
}
