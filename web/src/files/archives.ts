import { Unpacker, isLitter } from 'paddlejs-opt/tools';
import { type Files, folderOf, graphFiles, readBytes } from './model-files.js';

/** Replaces each archive with a folder of its files. Archives beside a model are no part of it, and are left out. */
export async function unpack(dropped: Files): Promise<Files> {
  const ending = /\.(zip|tar|tgz|tar\.gz|gz)$/i;
  const wanted = [...dropped].filter(([path]) => !isLitter(path));
  const files = new Map(wanted.filter(([path]) => !ending.test(path)));
  if (graphFiles(files).length > 0) return files;

  const unpacker = new Unpacker();
  for (const [path, archive] of wanted.filter(([path]) => ending.test(path))) {
    const entries = await unpacker.unpack(path, archive.size, () => readBytes(path, archive));
    const folder = entries.every(([name]) => name.includes('/')) ? folderOf(path) : `${path.replace(ending, '')}/`;
    for (const [name, content] of entries) files.set(folder + name, new Blob([content as BlobPart]));
  }
  return files;
}
