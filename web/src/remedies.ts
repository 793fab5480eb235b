// The library's remedies as the page's settings.
import type { Diagnostic, Remedy, RemedyValue } from 'paddlejs-opt';
import type { Settings } from './settings.js';

const TEXT_SETTINGS = ['inputShape', 'inputValues', 'outputs', 'allowOp', 'maxError'] as const;

/** A remedy on the page: the setting to look at and, if the remedy leaves nothing to choose, the change to make. */
export interface Suggestion {
  setting: (typeof TEXT_SETTINGS)[number] | 'target' | 'precision' | 'passes';
  /** As it would be typed, with "…" for what the user has to choose. */
  text: string;
  change?: Partial<Settings>;
}

const isComplete = (value: RemedyValue): boolean =>
  value !== null && (typeof value !== 'object' || Object.values(value).every(isComplete));

function asTyped(value: RemedyValue, separator = ''): string {
  if (value === null) return '…';
  if (typeof value !== 'object') return value === false ? '' : String(value);
  if (Array.isArray(value)) return value.map((item) => asTyped(item)).join();
  return Object.entries(value)
    .map(([input, each]) => input + separator + asTyped(each))
    .join('; ');
}

/** Undefined if the page has no setting for it. */
export function suggestionFor({ options }: Remedy, settings?: Settings): Suggestion | undefined {
  const target = (options.format ?? options.target) as Settings['target'] | undefined;
  if (target) return { setting: 'target', text: target, change: { target } };
  const precision = options.precision as Settings['precision'] | undefined;
  if (precision) return { setting: 'precision', text: precision, change: { precision } };
  if ('disable' in options) return { setting: 'passes', text: '' };
  const setting = TEXT_SETTINGS.find((name) => name in options);
  if (!setting) return undefined;
  const value = options[setting] ?? null;
  const text = asTyped(value, setting === 'inputShape' ? ':' : '=');
  // An op is allowed besides those that are allowed already.
  const whole = setting === 'allowOp' && settings?.allowOp ? `${settings.allowOp},${text}` : text;
  return { setting, text, change: isComplete(value) ? { [setting]: whole } : undefined };
}

/** What the first remedy that names the option gives it. */
export const suggested = (diagnostics: Diagnostic[], option: keyof Remedy['options']): RemedyValue | undefined =>
  diagnostics.flatMap(({ remedies = [] }) => remedies).find(({ options }) => option in options)?.options[option];
