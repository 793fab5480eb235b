// Options as words of a command that can be pasted into a shell. Names come from the model, and may hold anything.
import type { RemedyValue } from '../types.js';
import { formatOption } from './option-text.js';

/** The flag gives one input's values, and the option holds those of all. */
export const flagOf = (option: string): string =>
  option === 'inputValues' ? '--input-value' : `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

/** For a POSIX shell. */
export const quoteWord = (word: string): string =>
  /^[\p{L}\p{N}_.,:/=@+-]+$/u.test(word) ? word : `'${word.replace(/'/g, `'\\''`)}'`;

/** One option as its flag, which is repeated for each input. */
export function formatFlag(option: string, value: RemedyValue | object): string {
  // After a space, a value that starts with a hyphen would be taken for the next flag.
  const withValue = (word: string) => `${flagOf(option)}${word.startsWith('-') ? '=' : ' '}${quoteWord(word)}`;
  return typeof value === 'boolean' ? flagOf(option) : formatOption(option, value).map(withValue).join(' ');
}
