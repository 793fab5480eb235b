// esbuild cannot emit a folder. So it emits one small marker for each model, which tells both us and the bundle where
// its assets go, and we put the model's folder beside the marker.
import { join, resolve } from 'node:path';
import type { BuildOptions, BuildResult, OutputFile, Plugin } from 'esbuild';
import { createEsbuildPlugin } from 'unplugin';
import { writeModel } from '../disk/write-output.js';
import type { ModelAssets } from './build-model.js';
import { hashOf } from './cache.js';
import type { PluginOptions } from './import.js';
import { type Adapter, createPlugin } from './plugin.js';

export type { PluginOptions };

const NAMESPACE = 'paddlejs-opt-marker';

const outputFile = (path: string, contents: Uint8Array): OutputFile => ({
  path,
  contents,
  hash: hashOf([contents]),
  get text() {
    return Buffer.from(contents).toString();
  },
});

function esbuildAdapter(ownPublicPath?: string): Adapter {
  const models = new Map<string, ModelAssets>();
  let settings: BuildOptions;
  const root = () => settings.absWorkingDir ?? process.cwd();

  function addModels(result: BuildResult): void {
    for (const [output, { inputs }] of Object.entries(result.metafile?.outputs ?? {})) {
      const model = output.endsWith('.txt') ? models.get(Object.keys(inputs)[0] ?? '') : undefined;
      if (!model) continue;
      const folder = resolve(root(), output.replace(/\.txt$/, ''));
      if (!result.outputFiles) writeModel(folder, model.files);
      for (const [name, contents] of Object.entries(model.files)) {
        result.outputFiles?.push(outputFile(join(folder, name), contents));
      }
    }
  }

  return {
    root,
    hooks: {
      esbuild: {
        loader: 'js',
        setup(build) {
          settings = build.initialOptions;
          settings.metafile = true;
          if (ownPublicPath !== undefined) throw new Error("With esbuild, set esbuild's own publicPath.");
          build.onStart(() => models.clear());
          build.onResolve({ filter: new RegExp(`^${NAMESPACE}:`) }, ({ path }) => ({
            path: path.slice(NAMESPACE.length + 1),
            namespace: NAMESPACE,
          }));
          build.onLoad({ filter: /./, namespace: NAMESPACE }, () => ({
            contents: 'The folder of this name holds a Paddle.js model.\n',
            loader: 'file',
          }));
          build.onEnd(addModels);
        },
      },
    },
    emit(_, assets) {
      const marker = `${NAMESPACE}:${assets.name}.txt`;
      models.set(marker, assets);
      const path = `marker.replace(/\\.txt$/, '/model.json')`;
      // Without a public path, esbuild gives the marker's path from the script.
      const script =
        settings.format === 'esm'
          ? 'import.meta.url'
          : "(typeof document === 'object' && document.currentScript && document.currentScript.src) || page";
      return {
        imports: `import marker from ${JSON.stringify(marker)};`,
        url: settings.publicPath ? path : `new URL(${path}, ${script})`,
      };
    },
  };
}

export default function paddlejs(options?: PluginOptions): Plugin {
  return createEsbuildPlugin(() => createPlugin(options, esbuildAdapter(options?.publicPath)))();
}
