// Finds the toolkit's file among a model's files, and works out what it and the options put in the recipe.
import { messageOf } from '../common/errors.js';
import type { Platform } from '../core/platform.js';
import type { Source, SourceFile } from '../input/source.js';
import type { Diagnostic, ReadOptions } from '../types.js';
import { recipeIn } from './toolkits/index.js';
import type { Recipe } from './types.js';
import { parseYaml } from './yaml.js';

/** The core puts these in the recipe that the model may already have. Null takes a key out. */
export type RecipeChanges = { [Key in keyof Recipe]?: Recipe[Key] | null };

/** The names that the toolkits use. Where a folder has several, the first counts. */
const USUAL_NAMES = ['inference', 'infer_cfg', 'deploy', 'model'];
/** A recipe with 18,000 characters takes 150 KB. */
const LARGEST_FILE = 4 * 1024 * 1024;
/** A file takes the place of all that an earlier one said. */
const NOTHING_READ = { task: null, steps: null, decoding: null, labels: null, unsupported: null };

const YAML_PATH = /^(.*[/\\])?([^/\\.][^/\\]*)\.ya?ml$/i;

function candidatesIn({ files, options: { entry } }: Source) {
  return [...files].flatMap(([path, file]) => {
    const [, folder = '', stem] = YAML_PATH.exec(path) ?? [];
    const isBesideModel = entry === undefined || entry.replace(/[^/\\]*$/, '') === folder;
    if (stem === undefined || !isBesideModel) return [];
    const usual = USUAL_NAMES.indexOf(stem.toLowerCase());
    return [
      {
        path,
        file,
        name: path.slice(folder.length),
        isUsual: usual >= 0,
        rank: usual >= 0 ? usual : USUAL_NAMES.length,
      },
    ];
  });
}

function recipeInFile(file: SourceFile, platform: Platform): RecipeChanges {
  if (file.size > LARGEST_FILE) throw new Error(`it has more than ${LARGEST_FILE} bytes`);
  const bytes = new Uint8Array(file.size);
  file.copyStart(bytes);
  const text = platform.decode(bytes);
  if (/[\0\uFFFD]/.test(text)) throw new Error('it is not text in UTF-8');
  const recipe = recipeIn(parseYaml(text));
  if (!recipe) throw new Error('it lists no steps in a form that we know');
  return recipe;
}

function warning(id: string, message: string, hint: string, file?: string): Diagnostic {
  return { id, severity: 'warning', message, hint, ...(file !== undefined && { file }) };
}

/** A file that is of no use gets a warning and no error, since the model itself converts without it. */
function readFile(source: Source, platform: Platform, diagnostics: Diagnostic[]): RecipeChanges | undefined {
  const found = candidatesIn(source).flatMap((candidate) => {
    const { path, file, name, isUsual } = candidate;
    try {
      return [{ ...candidate, recipe: { ...recipeInFile(file, platform), file: name } }];
    } catch (cause) {
      const message = `${path} was not read as the model's recipe: ${messageOf(cause).split('\n')[0]}`;
      const hint = 'Mend the file, or name the task to have its usual steps.';
      // A file of another name is likely to be about something else.
      if (isUsual) diagnostics.push(warning('unreadable-recipe', message, hint, path));
      return [];
    }
  });
  const best = found.filter(({ rank }) => found.every((other) => rank <= other.rank));
  if (best.length <= 1) return best[0]?.recipe;
  const message = `none of these was read, as each could be the model's recipe: ${best.map(({ path }) => path).join(', ')}`;
  diagnostics.push(warning('unreadable-recipe', message, 'Leave only one beside the model.'));
}

const withoutUndefined = <T extends object>(object: T) =>
  Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)) as Partial<T>;

export function readRecipe(
  source: Source,
  { task, labels, inputValues }: ReadOptions,
  platform: Platform,
): { changes?: RecipeChanges; diagnostics: Diagnostic[] } {
  const diagnostics: Diagnostic[] = [];
  const read = readFile(source, platform, diagnostics);
  if (read?.unsupported) {
    const message = `${read.file} asks for what paddlejs-opt cannot do: ${read.unsupported.join('; ')}`;
    const hint = 'The model converts and runs, but predict() will refuse it unless you give it steps of your own.';
    diagnostics.push({
      ...warning('unsupported-recipe', message, hint, read.file!),
      values: { unsupported: read.unsupported },
    });
  }
  const fixedInputs = Object.keys(inputValues ?? {}).length > 0 ? inputValues : undefined;
  const changes = {
    ...(read && { ...NOTHING_READ, ...withoutUndefined(read) }),
    ...withoutUndefined({ task, labels, fixedInputs }),
  };
  return { changes: Object.keys(changes).length > 0 ? { version: 1, ...changes } : undefined, diagnostics };
}
