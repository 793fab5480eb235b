// The one plugin. What differs between bundlers, how files are emitted and found again, is in an Adapter.
import { join, resolve } from 'node:path';
import type { UnpluginBuildContext, UnpluginOptions } from 'unplugin';
import { diagnosticsText, printable } from '../cli/text.js';
import type { Diagnostic } from '../types.js';
import { type BuiltModel, type ModelAssets, buildModel } from './build-model.js';
import { MODEL_IMPORT, type PluginOptions, checkPluginOptions, splitQuery, withQueryHint } from './import.js';

export interface Emitted {
  /** The path of model.json in the output folder, if the plugin's own `publicPath` can be used with it. */
  path?: string;
  /** Code that gives its URL, which may be relative to the page. */
  url: string;
  imports?: string;
}

export interface Adapter {
  hooks?: Partial<UnpluginOptions>;
  /** The project's folder. Default: the working directory. */
  root?(): string | undefined;
  /** The model's path and the query, if the module's id is not just that. */
  importOf?(id: string): string;
  /** Matches the ids of the modules to load. Default: any with the query. */
  ids?: RegExp;
  watch?(context: UnpluginBuildContext, id: string, sources: BuiltModel['sources']): void;
  emit(context: UnpluginBuildContext, assets: ModelAssets, id: string): Emitted;
}

// The runtime takes whatever does not start with "http" as a path from the root.
const moduleCode = ({ url, imports = '' }: Emitted, { feedShape }: ModelAssets) => `${imports}
const page = typeof document === 'object' ? document.baseURI : typeof location === 'object' ? location.href : 'file:///';
const url = new URL(${url}, page);
export default { modelPath: /^http/.test(url.href) ? url.href : url.pathname, feedShape: ${JSON.stringify(feedShape)} };
`;

export function createPlugin(options: PluginOptions = {}, adapter: Adapter): UnpluginOptions {
  checkPluginOptions(options);
  const { cacheDir, publicPath, ...defaults } = options;
  return {
    name: 'paddlejs-opt',
    enforce: 'pre',
    ...adapter.hooks,
    load: {
      filter: { id: adapter.ids ?? MODEL_IMPORT },
      async handler(id) {
        const request = adapter.importOf?.(id) ?? id;
        const cacheFolder = resolve(adapter.root?.() ?? '', cacheDir ?? join('node_modules', '.cache', 'paddlejs-opt'));
        const { assets, diagnostics, sources } = await buildModel(request, defaults, cacheFolder);
        if (adapter.watch) adapter.watch(this, id, sources);
        else for (const source of sources) this.addWatchFile(source);

        const describe = (some: Diagnostic[]) =>
          `${printable(splitQuery(request)[0])}\n${diagnosticsText(some.map(withQueryHint))}`;
        for (const warning of diagnostics.filter(({ severity }) => severity === 'warning')) {
          this.warn(describe([warning]));
        }
        if (!assets) {
          // Some bundlers stop here, and others go on.
          this.error(describe(diagnostics.filter(({ severity }) => severity === 'error')));
          return 'export default undefined;';
        }
        const emitted = adapter.emit(this, assets, id);
        const ownUrl = publicPath !== undefined && emitted.path && publicPath.replace(/([^/])$/, '$1/') + emitted.path;
        return moduleCode(ownUrl ? { url: JSON.stringify(ownUrl) } : emitted, assets);
      },
    },
  };
}
