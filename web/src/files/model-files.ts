// The user's files, by path. They stay Blobs, which reach a worker without being copied.
import { messageOf, problem } from '../problem.js';

export { isLitter } from '../../../js/archives/kind.js';

export type Files = ReadonlyMap<string, Blob>;

export interface ModelFiles {
  /** The folder that the paths are relative to: empty, or ending in "/". */
  root: string;
  files: Files;
}

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);
export const totalSize = (files: Files): number => [...files.values()].reduce((sum, { size }) => sum + size, 0);

/** The files that may hold a graph. Only the library can tell for sure, by reading them. */
export function graphFiles(files: Files): string[] {
  const paths = [...files.keys()].filter((path) => /(\.json|\.pdmodel|(^|\/)(__model__|model))$/i.test(path));
  const usual = paths.filter((path) => !/\.json$/i.test(path) || /^(model|inference)\.json$/.test(baseName(path)));
  return [...usual, ...paths.filter((path) => !usual.includes(path))];
}

export function withCommonRoot(files: Files): ModelFiles {
  const paths = [...files.keys()];
  let root = folderOf(paths[0] ?? '');
  while (!paths.every((path) => path.startsWith(root))) root = folderOf(root.slice(0, -1));
  return { root, files: new Map([...files].map(([path, blob]) => [path.slice(root.length), blob])) };
}

/** Adds a later drop to an incomplete model, unless it is a model of its own. Loose files go into `folder`. */
export function completed(model: ModelFiles, drop: ModelFiles, folder: string): ModelFiles | undefined {
  const added = [...drop.files].map(([path, blob]) => [path.includes('/') ? path : folder + path, blob] as const);
  const overlaps = graphFiles(model.files).length > 0 || added.some(([path]) => model.files.has(path));
  if (overlaps && graphFiles(drop.files).length > 0) return undefined;
  return { root: model.root || drop.root, files: new Map([...model.files, ...added]) };
}

export async function readBytes(path: string, blob: Blob): Promise<Uint8Array> {
  try {
    return new Uint8Array(await blob.arrayBuffer());
  } catch (cause) {
    throw problem('unreadable-file', `${path}: ${messageOf(cause)}`, {
      file: path,
      hint: 'If it has changed or moved since you chose it, drop it again.',
    });
  }
}

export async function readAll(files: Files): Promise<Record<string, Uint8Array>> {
  const read = async ([path, blob]: [string, Blob]) => [path, await readBytes(path, blob)] as const;
  return Object.fromEntries(await Promise.all([...files].map(read)));
}

export const asBlobs = (files: Record<string, Uint8Array | string>): Files =>
  new Map(Object.entries(files).map(([path, content]) => [path, new Blob([content as BlobPart])]));
