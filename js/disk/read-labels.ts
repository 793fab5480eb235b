import { readFileSync, statSync } from 'node:fs';
import { UsageError, messageOf } from '../common/errors.js';
import { checkLabelsSize, parseLabels } from '../recipe/labels.js';

export function readLabels(path: string): string[] {
  try {
    checkLabelsSize(statSync(path).size);
    return parseLabels(readFileSync(path));
  } catch (cause) {
    throw new UsageError(`Could not read the labels in ${path}: ${messageOf(cause)}.`);
  }
}
