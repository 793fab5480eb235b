// Reads one YAML file, which may or may not be a toolkit's.
import { messageOf } from '../common/errors.js';
import { isRecord } from '../common/value-kinds.js';
import type { Platform } from '../core/platform.js';
import type { SourceFile } from '../input/source.js';
import { Fields } from './fields.js';
import { NOT_UTF_8, textOf } from './text-file.js';
import { recipeIn } from './toolkits/index.js';
import type { Recipe } from './types.js';
import { parseYaml } from './yaml.js';

/** A recipe with 18,000 characters takes 150 KB. */
const LARGEST_FILE = 4 * 1024 * 1024;
const TOOLKIT_KEY = /(^|[^\w ]) ?(Pre[Pp]rocess|Deploy|_Attributes|TransformsMode)["']?[ \t]*:/m;

export type ToolkitFile =
  /** `modelFile` is the model's file that it names, if it names one. */
  | { recipe: Partial<Recipe>; modelFile?: string; problem?: undefined }
  /** `content` is `toolkit` if a toolkit's keys show in spite of the problem, and `other` for sound YAML without them. */
  | { problem: string; content: 'toolkit' | 'other' | 'unknown' };

/** The keys are ASCII, so they show in any encoding once all other bytes are left out. */
function hasToolkitKey(bytes: Uint8Array): boolean {
  const ascii = Array.from(bytes, (byte) => (byte > 0 && byte < 0x80 ? String.fromCharCode(byte) : ''));
  return TOOLKIT_KEY.test(ascii.join(''));
}

export function readToolkitFile(file: SourceFile, platform: Platform): ToolkitFile {
  const bytes = new Uint8Array(Math.min(file.size, LARGEST_FILE));
  const unreadable = (problem: string): ToolkitFile => ({
    problem,
    content: hasToolkitKey(bytes) ? 'toolkit' : 'unknown',
  });
  try {
    file.copy(0, bytes);
    if (file.size > LARGEST_FILE) return unreadable(`it has more than ${LARGEST_FILE} bytes`);
    const text = textOf(bytes, (all) => platform.decode(all, { fatal: true }));
    if (text === undefined) return unreadable(NOT_UTF_8);
    const document = parseYaml(text);
    const recipe = recipeIn(document);
    const modelFile = new Fields('the file', document).section('Deploy').take('model');
    if (recipe) return { recipe, ...(typeof modelFile === 'string' && { modelFile }) };
    return { problem: 'it lists no steps in a form that we know', content: isRecord(document) ? 'other' : 'unknown' };
  } catch (cause) {
    return unreadable(messageOf(cause).split('\n')[0]!);
  }
}
