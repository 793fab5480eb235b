// What a drop means, given what is open already.
import { Conversion } from './conversion.js';
import { folderOf, graphFiles, holdsGraph, isLabelFile, isRecipeFile } from './files/model-files.js';
import type { Model } from './model.js';
import { DEFAULT_SETTINGS, type Settings } from './settings.js';
import { TEXT_INPUT_SHAPES, textRoleOf, textRoles } from './task-guess.js';

/** The failures that another copy of a file of weights can mend. */
const WEIGHT_FAULTS = /^(missing-file|unreadable-file|weights-mismatch|(invalid-)?params.*|lfs-pointer|html-page)$/;

export type Meaning =
  /** Takes the place of what is open. */
  | 'model'
  /** Files that the open model lacks, or better copies of them. */
  | 'parts'
  /** The open model's recipe or labels. */
  | 'notes'
  /** None of these. What is open stays as it is. */
  | 'stray';

export function meaningOf(drop: Model, open?: Conversion): Meaning {
  if (!open?.model.isModelLike || drop.choices.length > 0 || holdsGraph(drop.files)) return 'model';
  if (open.model.choices.length === 0 || WEIGHT_FAULTS.test(open.error?.id ?? '')) return 'parts';
  return [...drop.files.keys()].every((path) => isRecipeFile(path) || isLabelFile(path)) ? 'notes' : 'stray';
}

/** Where loose files belong. */
export const folderFor = ({ entry, files }: Model): string => folderOf(entry ?? graphFiles(files)[0] ?? '');

/** The list beside the model. A recognizer's dictionary is a download of its own, so it may be in a folder above. */
export function labelFileFor({ files, entry = '', summary }: Model): string {
  const isRecognizer = summary && textRoleOf(summary) === 'recognizer';
  const liesWith = (path: string) =>
    isRecognizer ? entry.startsWith(folderOf(path)) : folderOf(path) === folderOf(entry);
  const lists = [...files.keys()].filter((path) => isLabelFile(path) && liesWith(path));
  return lists.sort((a, b) => folderOf(b).length - folderOf(a).length)[0] ?? '';
}

/** Of the last model's settings, only the target, the opset and `verify` carry over. */
export function conversionOf(model: Model, { target, opset, verify }: Settings): Conversion {
  return new Conversion(model, { ...DEFAULT_SETTINGS, target, opset, verify, labels: labelFileFor(model) });
}

/** One conversion, or one for each of the models that read text together. Those start at PaddleOCR's usual sizes. */
export function conversionsOf(drop: Model, earlier: Settings): Conversion[] {
  const team = textRoles(drop.choices);
  if (!team) return [conversionOf(drop, earlier)];
  return team.map((choice) => {
    const { model, settings } = conversionOf({ ...drop, ...choice }, earlier);
    const role = textRoleOf(choice.summary)!;
    const declared = choice.summary.inputs[0]!.shape;
    const shape = declared.map((size, axis) => (size < 0 ? TEXT_INPUT_SHAPES[role][axis] : size));
    const inputShape = settings.target !== 'onnx' && declared.includes(-1) ? shape.join() : '';
    return new Conversion(model, { ...settings, inputShape, labels: role === 'recognizer' ? settings.labels : '' });
  });
}
