import type { Plugin } from 'rollup';
import { type PluginOptions, checkPluginOptions } from './import.js';
import { PLUGIN_NAME, moduleFor } from './plugin.js';
import { bundlerOf, requestIn, resolveId } from './rollup-adapter.js';

export type { PluginOptions };

const urlOf = (reference: string) => `import.meta.ROLLUP_FILE_URL_${reference}`;

export default function paddlejs(options: PluginOptions = {}): Plugin {
  checkPluginOptions(options);
  return {
    name: PLUGIN_NAME,
    resolveId,
    load(id) {
      const request = requestIn(id);
      return request && moduleFor(request, options, bundlerOf(this, 'assets', urlOf));
    },
  };
}
