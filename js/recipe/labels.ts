// A file of labels: one on each line, as in PaddleOCR's dictionaries and the other toolkits' label lists.

/** The 21,000 classes of ImageNet take less than a quarter of this. */
const LARGEST_FILE = 4 * 1024 * 1024;
/** PaddleClas starts each line with the number of its class. */
const NUMBERED = /^(\d+)[ \t]+(?=\S)/;

/** Call it before the file is read. */
export function checkLabelsSize(bytes: number): void {
  if (bytes > LARGEST_FILE) throw new Error(`it has more than ${LARGEST_FILE} bytes`);
}

/** Blanks at the end of a line are dropped, but a dictionary's character may itself be a space. */
const withoutEndBlanks = (line: string) => line.slice(0, 1) + line.slice(1).replace(/[ \t]+$/, '');

/** Not a single space, which is a character. */
const EMPTY_LINE = /^([ \t]{2,})?$/;

export function parseLabels(file: Uint8Array): string[] {
  const text = new TextDecoder('utf-8', { fatal: true }).decode(file);
  if (text.includes('\0')) throw new Error('it is not text in UTF-8');
  const all = text.split(/\r\n?|\n/);
  while (all.length > 0 && EMPTY_LINE.test(all[all.length - 1]!)) all.pop();
  const lines = all.map(withoutEndBlanks);
  if (lines.length === 0) throw new Error('it is empty');
  const isNumbered = lines.every((line, index) => NUMBERED.exec(line)?.[1] === String(index));
  return isNumbered ? lines.map((line) => line.replace(NUMBERED, '')) : lines;
}
