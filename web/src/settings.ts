// What the user has chosen, and its two spellings: the library's options and the command line's flags.
import type { OptimizeOptions } from 'paddlejs-opt';

export interface Settings {
  target: 'web' | 'miniprogram' | 'onnx';
  precision: 'f32' | 'f16' | 'int8';
  /** Text fields hold what was typed. Empty means the library's default. */
  maxError: string;
  opset: string;
  inputShape: string;
  inputValues: string;
  outputs: string;
  allowOp: string;
  verify: boolean;
  disabled: readonly string[];
  /** The model's own file, if the user had to choose among several. */
  entry?: string;
}

/** The settings that mean nothing for another model. */
export const FOR_NEW_MODEL = { inputShape: '', inputValues: '', outputs: '', allowOp: '', entry: undefined };

export const DEFAULT_SETTINGS: Settings = {
  ...FOR_NEW_MODEL,
  target: 'web',
  precision: 'f32',
  maxError: '',
  opset: '',
  verify: false,
  disabled: [],
};

const unlessEmpty = <T>(list: readonly T[]) => (list.length > 0 ? list : undefined);
const numberIn = (text: string) => (text.trim() ? Number(text) : undefined);

/** "1, 3, 48, 320", "[1,3,48,320]", "1×3×48×320" and full-width commas all mean the same. */
export const parseSizes = (text: string): number[] =>
  text
    .replace(/[[\]]/g, '')
    .trim()
    .split(/\s*[,，x×*]\s*|\s+/)
    .map((size) => (size === '?' ? -1 : Number(size)));

/** One shape, or "NAME:SIZES" for each input, with semicolons between. */
function parseShapes(text: string): OptimizeOptions['inputShape'] {
  if (!text.includes(':')) return text.trim() ? parseSizes(text) : undefined;
  const named = (part: string): [string, number[]] => {
    const colon = part.lastIndexOf(':');
    return [part.slice(0, Math.max(colon, 0)).trim(), parseSizes(part.slice(colon + 1))];
  };
  const parts = text.split(';').filter((part) => part.trim());
  return Object.fromEntries(parts.map(named));
}

/** "NAME=VALUES" for each input, with semicolons between. */
function parseValues(text: string): OptimizeOptions['inputValues'] {
  const named = (part: string): [string, number[]] => {
    const equals = part.lastIndexOf('=');
    return [part.slice(0, Math.max(equals, 0)).trim(), parseNames(part.slice(equals + 1)).map(Number)];
  };
  const parts = text.split(';').filter((part) => part.trim());
  return parts.length > 0 ? Object.fromEntries(parts.map(named)) : undefined;
}

export const parseNames = (text: string): string[] => text.split(/[,，]/).flatMap((name) => name.trim() || []);

/** Holds only what differs from the library's defaults and applies to the target. */
export function optionsFor(settings: Settings): OptimizeOptions {
  const { target, precision } = settings;
  const common = {
    inputShape: parseShapes(settings.inputShape),
    inputValues: parseValues(settings.inputValues),
    outputs: unlessEmpty(parseNames(settings.outputs)),
    disable: unlessEmpty(settings.disabled),
    verify: settings.verify || undefined,
  };
  if (target === 'onnx') return { ...common, format: 'onnx', opset: numberIn(settings.opset) };
  return {
    ...common,
    allowOp: unlessEmpty(parseNames(settings.allowOp)),
    ...(target === 'miniprogram' && { target }),
    ...(precision !== 'f32' && { precision, maxError: numberIn(settings.maxError) }),
  };
}
