// Puts a diagnostic's remedies into its hint. They are options, and each surface has its own way to write an option.
import { gapIn } from '../flags/option-text.js';
import type { Diagnostic, Remedy, RemedyValue } from '../types.js';

/** Writes one option with its value, or alone if the value is false. Undefined if the surface has no such option. */
export type Spelling = (option: string, value: RemedyValue) => string | undefined;

function codeOf(option: string, value: RemedyValue): string {
  if (value === null) return '...';
  if (typeof value !== 'object') return JSON.stringify(value);
  if (Array.isArray(value)) {
    return `[${value.map((item, index) => (item === null ? gapIn(option, value, index) : codeOf(option, item))).join(', ')}]`;
  }
  const entries = Object.entries(value).map(([input, each]) => `${JSON.stringify(input)}: ${codeOf(option, each)}`);
  return `{ ${entries.join(', ')} }`;
}

const asOption: Spelling = (option, value) => (value === false ? option : `{ ${option}: ${codeOf(option, value)} }`);

/** Such as "use { outputs: ["a"] } to cut the model before it". */
function clauseFor({ purpose, options }: Remedy, spell: Spelling): string[] {
  const words = Object.entries(options).map(([option, value]) => spell(option, value));
  if (words.includes(undefined)) return [];
  return [`${Object.values(options).includes(false) ? 'leave out' : 'use'} ${words.join(' ')} to ${purpose}.`];
}

/** The same diagnostic, whose hint gives its `advice` and then its remedies. */
export function withRemedies(diagnostic: Diagnostic, spell: Spelling): Diagnostic {
  if (!diagnostic.remedies) return diagnostic;
  const clauses = diagnostic.remedies.flatMap((remedy) => clauseFor(remedy, spell)).join(' Or ');
  const hint = [diagnostic.advice, clauses.charAt(0).toUpperCase() + clauses.slice(1)].filter(Boolean).join(' ');
  return { ...diagnostic, hint };
}

/** For a diagnostic as it is made, whose hint holds only what is not about options. */
export function forLibrary(diagnostic: Diagnostic): Diagnostic {
  const { hint, remedies } = diagnostic;
  return withRemedies(remedies && hint ? { ...diagnostic, advice: hint } : diagnostic, asOption);
}
