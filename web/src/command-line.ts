// The command that gives the same bytes as the page.
import type { OptimizeOptions } from 'paddlejs-opt';
import { type ModelFiles, baseName, folderOf, graphFiles } from './files/model-files.js';
import { type Settings, optionsFor } from './settings.js';

// Names come from the model, and this text is going to be pasted into a shell.
const quoted = (word: string) => (/^[\p{L}\p{N}_.,:/=@+-]+$/u.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);
const asPath = (path: string) => quoted(/^(-|(check|inspect|run)$)/.test(path) ? `./${path}` : path);
const flag = (name: string, value: string) => `${name}${value.startsWith('-') ? '=' : ' '}${quoted(value)}`;

function shapeWords(shapes: NonNullable<OptimizeOptions['inputShape']>): string[] {
  if (Array.isArray(shapes)) return [shapes.join()];
  return Object.entries(shapes as Record<string, number[]>).map(([name, sizes]) => `${name}:${sizes.join()}`);
}

function flagsFor({ inputShape, inputValues = {}, ...options }: OptimizeOptions): string[] {
  const flags = shapeWords(inputShape ?? {}).map((word) => flag('--input-shape', word));
  for (const [name, values] of Object.entries(inputValues))
    flags.push(flag('--input-value', `${name}=${values.join()}`));
  for (const [option, value] of Object.entries(
    options as Record<string, string | number | true | string[] | undefined>,
  )) {
    const name = `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    // The output's name says which format it has.
    if (value !== undefined && option !== 'format') flags.push(value === true ? name : flag(name, String(value)));
  }
  return flags;
}

const modelFolder = ({ root, files }: ModelFiles, entry?: string) =>
  (root + folderOf(entry ?? graphFiles(files)[0] ?? '')).slice(0, -1);

export const modelName = (model: ModelFiles, entry?: string): string => baseName(modelFolder(model, entry)) || 'model';

/** The folder or the .onnx file that the result is saved as. */
export const outputName = (model: ModelFiles, { entry, target }: Settings): string =>
  `${modelName(model, entry)}${target === 'onnx' ? '.onnx' : '-opt'}`;

export function commandLine(model: ModelFiles, settings: Settings): string {
  const input = settings.entry ? model.root + settings.entry : modelFolder(model) || '.';
  const paths = `${asPath(input)} -o ${asPath(outputName(model, settings))}`;
  return ['npx paddlejs-opt', paths, ...flagsFor(optionsFor(settings))].join(' ');
}
