// Where each tensor has a file of its own, one that is named "conv1/weights" lies in a subfolder. A model's folder may
// also hold a whole data set, so only the paths that the model's file mentions are followed.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { modelTextOf, startOf } from './contents.js';

function couldHaveFilePerTensor(path: string, isEntry: boolean): boolean {
  const isJson = /\.json$/i.test(path);
  if (/\.onnx$/i.test(path)) return false;
  if (!isEntry && !isJson && !/\.pdmodel$|[\\/](__model__|model)$/.test(path)) return false;
  if (existsSync(path.replace(/(\.\w+)?$/, '.pdiparams'))) return false;
  return !isJson || startOf(path).includes('"base_code"');
}

/** The strings with a slash in a protobuf or JSON file, each once. Some have a stray letter at either end. */
function pathsMentionedIn(modelPath: string): string[] {
  const strings = modelTextOf(modelPath).match(/[^\p{Cc}"]{3,}/gu) ?? [];
  return [...new Set(strings.filter((text) => text.includes('/')))].map((text) => text.replaceAll('\\/', '/'));
}

const isFolder = (path: string) => existsSync(path) && statSync(path).isDirectory();

/** Names, from `folder`, of the files in `subfolders` that one of the `modelFiles` may have as weights. */
export function nestedWeightNames(
  folder: string,
  subfolders: string[],
  modelFiles: string[],
  entry?: string,
): string[] {
  if (subfolders.length === 0) return [];
  const mentioned = (entry ? [entry] : modelFiles)
    .map((name) => `${folder}/${name}`)
    .filter((path) => couldHaveFilePerTensor(path, entry !== undefined))
    .flatMap(pathsMentionedIn);

  // A loop of links ends too, as no string is long enough to mention all of it.
  function namesUnder(subfolder: string, outer: string[]): string[] {
    const strings = outer.filter((text) => text.includes(`${subfolder}/`));
    if (strings.length === 0 || !isFolder(join(folder, subfolder))) return [];
    return readdirSync(join(folder, subfolder))
      .map((name) => `${subfolder}/${name}`)
      .filter((name) => strings.some((text) => text.includes(name)))
      .flatMap((name) => [name, ...namesUnder(name, strings)]);
  }
  return subfolders.flatMap((subfolder) => namesUnder(subfolder, mentioned));
}
