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
  /** The path of the file that names the classes or the characters, among the model's files. */
  labels: string;
  cpuFallback: boolean;
  oldRuntime: boolean;
  verify: boolean;
  disabled: readonly string[];
}

export type TextSetting = 'maxError' | 'opset' | 'inputShape' | 'inputValues' | 'outputs' | 'allowOp';

/** The settings that mean nothing for another model, even one that is open at the same time. */
export const OWN_SETTINGS = { inputShape: '', inputValues: '', outputs: '', allowOp: '', labels: '' };

export const DEFAULT_SETTINGS: Settings = {
  ...OWN_SETTINGS,
  target: 'web',
  precision: 'f32',
  maxError: '',
  opset: '',
  cpuFallback: false,
  oldRuntime: false,
  verify: false,
  disabled: [],
};

/** The old runtime cannot hand anything to the CPU, so each of these two turns the other off. */
export const CPU_FALLBACK = { cpuFallback: true, oldRuntime: false };
export const OLD_RUNTIME = { cpuFallback: false, oldRuntime: true };

const unlessEmpty = <T>(list: readonly T[]) => (list.length > 0 ? list : undefined);
const numberIn = (text: string) => (text.trim() ? Number(text) : undefined);

const listIn = (text: string) =>
  text
    .replace(/[[\]()（）]/g, '')
    .split(/[\s,，x×*]+/)
    .filter(Boolean);

/** "1, 3, 48, 320", "(1,3,48,320)", "1×3×48×320" and full-width commas all mean the same. */
export const parseSizes = (text: string): number[] =>
  listIn(text).map((size) => (/^(\?|None)$/.test(size) ? -1 : Number(size)));

/** A part for each input, with semicolons between. Its name may hold the separator too, so the last one counts. */
function byInput(text: string, separator: RegExp, parse: (list: string) => number[]) {
  const named = (part: string): [string, number[]] => {
    const list = part.split(separator).at(-1)!;
    return [part.slice(0, -list.length - 1).trim(), parse(list)];
  };
  const parts = text.split(/[;；]/).filter((part) => part.trim());
  return parts.length > 0 ? Object.fromEntries(parts.map(named)) : undefined;
}

const COLON = /[:：]/;

/** One shape, or "NAME:SIZES" for each input. */
export const parseShapes = (text: string): OptimizeOptions['inputShape'] =>
  COLON.test(text) || !text.trim() ? byInput(text, COLON, parseSizes) : parseSizes(text);

/** "NAME=VALUES" for each input. */
export const parseValues = (text: string): OptimizeOptions['inputValues'] =>
  byInput(text, /=/, (list) => listIn(list).map(Number));

export const parseNames = (text: string): string[] => text.split(/[,，]/).flatMap((name) => name.trim() || []);

/** The library's options, except that `labels` still names a file, as the command line's flag does. */
export type PageOptions = Omit<OptimizeOptions, 'labels'> & { labels?: string };

/** Holds only what differs from the library's defaults and applies to the target. */
export function optionsFor(settings: Settings): PageOptions {
  const { target, precision } = settings;
  const common = {
    inputShape: parseShapes(settings.inputShape),
    inputValues: parseValues(settings.inputValues),
    outputs: unlessEmpty(parseNames(settings.outputs)),
    labels: settings.labels || undefined,
    disable: unlessEmpty(settings.disabled),
    verify: settings.verify || undefined,
  };
  const packing = precision !== 'f32' && { precision, maxError: numberIn(settings.maxError) };
  if (target === 'onnx') return { ...common, format: 'onnx', opset: numberIn(settings.opset), ...packing };
  return {
    ...common,
    allowOp: unlessEmpty(parseNames(settings.allowOp)),
    cpuFallback: settings.cpuFallback || undefined,
    oldRuntime: settings.oldRuntime || undefined,
    ...(target === 'miniprogram' && { target }),
    ...packing,
  };
}
