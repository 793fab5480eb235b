// Loads the requests that webpack.ts has rewritten.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { LoaderContext } from 'webpack';
import { type PluginOptions, splitQuery } from './import.js';
import { moduleFor } from './plugin.js';

export default function load(this: LoaderContext<PluginOptions>): Promise<string> {
  const [path, query] = splitQuery(decodeURIComponent(this.resourceQuery.slice(1)));
  return moduleFor(`${resolve(this.rootContext, path)}?${query}`, this.getOptions(), {
    root: this.rootContext,
    watch: (paths) => {
      for (const each of paths) {
        if (existsSync(each)) this.addDependency(each);
        else this.addMissingDependency(each);
      }
    },
    warn: (message) => this.emitWarning(new Error(message)),
    fail: (message) => this.emitError(new Error(message)),
    // The files belong to the module, so webpack emits them again when it takes the module from its cache.
    emit: ({ name, entry, files }) => {
      for (const [file, bytes] of Object.entries(files)) {
        this.emitFile(`${name}/${file}`, Buffer.from(bytes), undefined, { immutable: true });
      }
      return { path: `${name}/${entry}`, url: `__webpack_public_path__ + ${JSON.stringify(`${name}/${entry}`)}` };
    },
  });
}
