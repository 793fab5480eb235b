// Puts remedies into words. The core gives them as options, and each surface has its own way to spell an option.
import type { Diagnostic, Remedy } from '../types.js';

/** Spells one option with one value, which is '' for a switch. Undefined if the surface has no such option. */
export type Spelling = (option: string, value: string) => string | undefined;

type Sizes = readonly (number | null)[];

/** What stands in for a value that the user has to choose. */
const PLACEHOLDERS: Record<string, string> = {
  inputShape: 'SIZES',
  inputValues: 'V,...',
  outputs: 'NAME,...',
  disable: 'PASS',
  maxError: 'E',
  labels: 'FILE',
};

/** The flag gives one input's values, and the option holds those of all. */
export const flagOf = (option: string): string =>
  option === 'inputValues' ? '--input-value' : `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

const asFlag: Spelling = (option, value) =>
  option === 'format' ? `-o model.${value}` : `${flagOf(option)} ${value}`.trim();

function valueText(option: string, value: unknown): string {
  if (value === null) return PLACEHOLDERS[option] ?? 'VALUE';
  if (typeof value === 'boolean') return '';
  if (!Array.isArray(value)) return `${value as string | number}`;
  const gap = (axis: number) => (option !== 'inputShape' ? 'V' : value.length === 4 ? 'NCHW'[axis] : 'SIZE');
  return (value as Sizes).map((item, index) => item ?? gap(index)).join();
}

/** An option that goes by input is given once for each of them. */
function valueTexts(option: string, value: unknown): string[] {
  if (value === null || typeof value !== 'object' || Array.isArray(value)) return [valueText(option, value)];
  const separator = option === 'inputShape' ? ':' : '=';
  return Object.entries(value).map(([input, each]) => input + separator + valueText(option, each));
}

/** Such as "use --outputs a,b to cut the model before it". */
function clauseFor({ purpose, options }: Remedy, spell: Spelling): string[] {
  const words = Object.entries(options).flatMap(([option, value]) =>
    valueTexts(option, value).map((text) => spell(option, text)),
  );
  if (words.includes(undefined)) return [];
  return [`${Object.values(options).includes(false) ? 'leave out' : 'use'} ${words.join(' ')} to ${purpose}.`];
}

/** All that the user can do about a diagnostic, with options as `spell` gives them. */
export function hintFor({ hint, advice, remedies }: Diagnostic, spell: Spelling): string | undefined {
  if (!remedies) return hint;
  const clauses = remedies.flatMap((remedy) => clauseFor(remedy, spell)).join(' Or ');
  return [advice, clauses.charAt(0).toUpperCase() + clauses.slice(1)].filter(Boolean).join(' ');
}

/** Adds the remedies to the `hint`, as flags, for the command line and for programs that only show the hint. */
export function withFullHint(diagnostic: Diagnostic): Diagnostic {
  if (!diagnostic.remedies) return diagnostic;
  const advised = { ...diagnostic, ...(diagnostic.hint && { advice: diagnostic.hint }) };
  return { ...advised, hint: hintFor(advised, asFlag) };
}
