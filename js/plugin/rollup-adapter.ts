// What Rollup and Vite have in common.
import { dirname, posix } from 'node:path';
import type { PluginContext } from 'rollup';
import type { ModelAssets } from './build-model.js';
import { MODEL_IMPORT, resolveImport } from './import.js';
import type { Bundler } from './plugin.js';

// The module's id hides the file's name and the query, or plugins for JSON would take our code for their own.
const PREFIX = '\0paddlejs-opt:';

export async function resolveId(this: PluginContext, id: string, importer?: string): Promise<string | undefined> {
  if (!MODEL_IMPORT.test(id)) return undefined;
  const find = async (path: string) =>
    (await this.resolve(path, importer, { skipSelf: true }))?.id.replace(/\?[^/]*$/, '');
  return PREFIX + Buffer.from(await resolveImport(id, dirname(importer ?? ''), find)).toString('base64url');
}

/** The model's path and the query, if the module is one of ours. */
export const requestIn = (id: string): string | undefined =>
  id.startsWith(PREFIX) ? Buffer.from(id.slice(PREFIX.length), 'base64url').toString() : undefined;

/** `urlOf` gives the code for the URL of an emitted file, from Rollup's reference to it. */
export function bundlerOf(context: PluginContext, folder: string, urlOf: (reference: string) => string): Bundler {
  return {
    watch: (paths) => paths.forEach((path) => context.addWatchFile(path)),
    warn: (message) => context.warn(message),
    fail: (message) => context.error(message),
    emit({ name, entry, files }: ModelAssets) {
      const pathOf = (file: string) => posix.join(folder, name, file);
      const emit = (file: string) => context.emitFile({ type: 'asset', fileName: pathOf(file), source: files[file] });
      for (const file of Object.keys(files)) if (file !== entry) emit(file);
      return { path: pathOf(entry), url: urlOf(emit(entry)) };
    },
  };
}
