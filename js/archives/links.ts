// An archive may store a file as a link to another of its files.
import { Refusal } from './kind.js';

export type Entries = [path: string, content: Uint8Array][];

/** As many as Linux follows. */
const MOST_HOPS = 40;
/** Without one of these, a model would lack its recipe or its weights. */
const NEEDED = /\.(ya?ml|pdiparams|pdmodel|onnx|dat)$/i;

/** A path from the archive's root, with Unix's separators and without "." or "..". */
export function plainPath(path: string): string {
  const names: string[] = [];
  for (const name of path.split(/[/\\]/)) {
    if (name === '..') names.pop();
    else if (name !== '' && name !== '.') names.push(name);
  }
  return names.join('/');
}

/** Where a symbolic link at `path` leads. */
export const targetOf = (path: string, link: string): string =>
  link.startsWith('/') ? link : plainPath(`${path}/../${link}`);

/**
 * The files that the links stand for. `links` holds each target as a path from the root. A link to a folder, such as
 * "latest", is left out, as it would only show the same model twice.
 */
export function linkedFiles(files: Entries, links: ReadonlyMap<string, string>): Entries {
  const byPath = new Map(files);
  return [...links].flatMap(([path, first]): Entries => {
    let target = first;
    for (let hops = 0; hops < MOST_HOPS && links.has(target); hops++) target = links.get(target)!;
    const content = byPath.get(target);
    if (!content && NEEDED.test(path)) throw new Refusal(`${path} is a link to ${target}, which is not in it`);
    return content ? [[path, content]] : [];
  });
}
