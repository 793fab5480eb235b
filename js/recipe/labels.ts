// A file of labels: one on each line, as in PaddleOCR's dictionaries and the other toolkits' label lists.

/** The 21,000 classes of ImageNet take less than a quarter of this. */
const LARGEST_FILE = 4 * 1024 * 1024;
/** PaddleClas starts each line with the number of its class. */
const NUMBERED = /^(\d+)[ \t]+(?=\S)/;

/** Call it before the file is read. */
export function checkLabelsSize(bytes: number): void {
  if (bytes > LARGEST_FILE) throw new Error(`it has more than ${LARGEST_FILE} bytes`);
}

/** A line is not trimmed, since a dictionary's character may be a space. */
export function parseLabels(file: Uint8Array): string[] {
  const text = new TextDecoder('utf-8', { fatal: true }).decode(file);
  if (text.includes('\0')) throw new Error('it is not text in UTF-8');
  const lines = text.split(/\r\n?|\n/);
  while (lines[lines.length - 1] === '') lines.pop();
  if (lines.length === 0) throw new Error('it is empty');
  const isNumbered = lines.every((line, index) => NUMBERED.exec(line)?.[1] === String(index));
  return isNumbered ? lines.map((line) => line.replace(NUMBERED, '')) : lines;
}
