// A file of labels: one on each line, as in PaddleOCR's dictionaries and the other toolkits' label lists.
import { NOT_UTF_8, textOf } from './text-file.js';

/** The 21,000 classes of ImageNet take less than a quarter of this. */
const LARGEST_FILE = 4 * 1024 * 1024;
/** "0 cat", "0: cat", "0,cat" or "0. cat", but not "0:30" or "0,5 l". */
const NUMBERED = /^[ \t]*(\d+)(?:[ \t]*[:：,，;、)](?!\d)[ \t]*|\.?[ \t]+)(\S[^]*)$/;
/** Not a single space, which is a character. */
const EMPTY_LINE = /^([ \t]{2,})?$/;

/** Call it before the file is read. */
export function checkLabelsSize(bytes: number): void {
  if (bytes > LARGEST_FILE) throw new Error(`it has more than ${LARGEST_FILE} bytes`);
}

/** Blanks at the end of a line are dropped, but a dictionary's character may itself be a space. */
const withoutEndBlanks = (line: string) => line.slice(0, 1) + line.slice(1).replace(/(?<![ \t])[ \t]+$/, '');

/** A letter beyond ASCII as part of a word: beside an ASCII letter or digit, or beside one of its own alphabet. */
const IN_A_WORD =
  /\w[^\0-\x7f]|[^\0-\x7f]\w|\p{sc=Cyrillic}{2}|\p{sc=Greek}{2}|\p{sc=Arabic}{2}|\p{sc=Hebrew}{2}|\p{sc=Armenian}{2}/u;

/** About one Chinese character in five has GBK bytes that are valid UTF-8 too, for a stray letter such as "è". */
function refuseIfItMayBeGbk(file: Uint8Array, lines: string[]): void {
  const fitsGbk = file.every((byte) => byte < 0x80 || (byte > 0xa0 && byte < 0xe0));
  const listsCharacters = lines.length > 2 && lines.every((line) => line.length <= 1);
  const line = lines.findIndex((each) => /[^\p{ASCII}]/u.test(each));
  if (!fitsGbk || line < 0 || listsCharacters || lines.some((each) => IN_A_WORD.test(each))) return;
  throw new Error(
    `line ${line + 1} reads "${lines[line]}", as Chinese that was saved as GBK would. ` +
      'Save it as UTF-8, with a byte order mark if that line is right',
  );
}

/**
 * Undefined unless the lines number the classes, from 0 or from 1, in any order. Other numbers are part of the
 * labels, as in "10 mph". A list that starts at 1 leaves class 0 without a name.
 */
function byTheirNumbers(lines: string[]): string[] | undefined {
  const matches = lines.map((line) => NUMBERED.exec(line));
  const numbers = matches.map((match) => Number(match?.[1]));
  const first = numbers.includes(0) ? 0 : 1;
  if (!numbers.every((number) => number < first + lines.length)) return undefined;
  // As in "1 star" and "2 stars", where only the numbers tell the labels apart.
  if (lines.length > 1 && new Set(matches.map((match) => match![2]!.replace(/s$/, ''))).size === 1) return undefined;
  const labels = Array<string>(first + lines.length).fill('');
  for (const [line, number] of numbers.entries()) {
    if (labels[number] && first === 1) return undefined;
    if (labels[number]) throw new Error(`line ${line + 1} repeats the number ${number}`);
    labels[number] = matches[line]![2]!;
  }
  return labels;
}

export function parseLabels(file: Uint8Array): string[] {
  const text = textOf(file, (bytes) => new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  if (text === undefined) throw new Error(`${NOT_UTF_8}. Save it as UTF-8`);
  const all = text.split(/\r\n?|\n/);
  while (all.length > 0 && EMPTY_LINE.test(all[all.length - 1]!)) all.pop();
  const lines = all.map(withoutEndBlanks);
  if (lines.length === 0) throw new Error('it is empty');
  refuseIfItMayBeGbk(file, lines);
  return byTheirNumbers(lines) ?? lines;
}
