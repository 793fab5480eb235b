// The command that gives the same bytes as the page.
import { formatFlag, quoteWord } from 'paddlejs-opt/tools';
import { baseName, folderOf } from './files/model-files.js';
import type { Model } from './model.js';
import { type PageOptions, type Settings, optionsFor } from './settings.js';

const asPath = (path: string) => quoteWord(/^(-|(check|inspect|run)$)/.test(path) ? `./${path}` : path);

/** The output's name says which format it has. */
const flagsFor = (options: PageOptions) =>
  Object.entries(options).flatMap(([name, value]) =>
    value === undefined || name === 'format' ? [] : formatFlag(name, value),
  );

/** The folder's name says more than "inference.pdmodel" does, but an ONNX file has a name of its own. */
export function modelName({ root, entry = '' }: Model): string {
  const onnxName = /([^/]+)\.onnx$/i.exec(entry)?.[1];
  const folderName = baseName((root + folderOf(entry)).slice(0, -1));
  return (onnxName !== 'model' && onnxName) || folderName || 'model';
}

/** The folder or the .onnx file that the result is saved as. It is never the input's own name. */
export function outputName(model: Model, { target }: Settings): string {
  if (target !== 'onnx') return `${modelName(model)}-opt`;
  return `${modelName(model)}${model.summary?.format === 'onnx' ? '-opt' : ''}.onnx`;
}

/** The command is given an archive as it is only if that holds one model, and no labels are needed from it. */
export function archivesToUnpack({ archives = [], choices }: Model, { labels }: Settings): string[] {
  return archives.length === 1 && choices.length === 1 && !labels ? [] : archives;
}

/** The command names a dropped folder that holds one model. Otherwise it names the model's own file. */
function inputOf(model: Model, settings: Settings): string {
  const { root, entry = '', archives, choices } = model;
  if (archives && archivesToUnpack(model, settings).length === 0) return archives[0]!;
  const folder = root + folderOf(entry);
  const hasRival = choices.some((other) => other.entry !== entry && folderOf(other.entry) === folderOf(entry));
  return folder && !hasRival ? folder.slice(0, -1) : root + entry;
}

/** Undefined until it is known which file is the model. */
export function commandLine(model: Model, settings: Settings): string | undefined {
  if (!model.entry) return undefined;
  const paths = `${asPath(inputOf(model, settings))} -o ${asPath(outputName(model, settings))}`;
  const labels = settings.labels && model.root + settings.labels;
  return ['npx paddlejs-opt', paths, ...flagsFor(optionsFor({ ...settings, labels }))].join(' ');
}
