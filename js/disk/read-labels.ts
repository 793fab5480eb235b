import { readFileSync, statSync } from 'node:fs';
import { UsageError, messageOf } from '../errors.js';
import { parseLabels } from '../recipe/labels.js';

/** The 21,000 classes of ImageNet take less than a quarter of this. */
const LARGEST_FILE = 4 * 1024 * 1024;

export function readLabels(path: string): string[] {
  try {
    if (statSync(path).size > LARGEST_FILE) throw new Error(`it has more than ${LARGEST_FILE} bytes`);
    const text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
    if (text.includes('\0')) throw new Error('it is not text in UTF-8');
    const labels = parseLabels(text);
    if (labels.length === 0) throw new Error('it is empty');
    return labels;
  } catch (cause) {
    throw new UsageError(`Could not read the labels in ${path}: ${messageOf(cause)}.`);
  }
}
