// A file of labels: one on each line, as in PaddleOCR's dictionaries and the other toolkits' label lists.

/** PaddleClas starts each line with the number of its class. */
const NUMBERED = /^(\d+)[ \t]+(?=\S)/;

/** A line is not trimmed, since a dictionary's character may be a space. */
export function parseLabels(text: string): string[] {
  const lines = text.split(/\r\n?|\n/);
  while (lines[lines.length - 1] === '') lines.pop();
  const isNumbered = lines.every((line, index) => NUMBERED.exec(line)?.[1] === String(index));
  return isNumbered ? lines.map((line) => line.replace(NUMBERED, '')) : lines;
}
