// `paddlejs-opt/run` imports the engine, or the library, only when a model needs it. Each platform finds the WebAssembly
// in its own way, so each has a copy of `run` with its own two beside it.
import { join, relative } from 'node:path';
import { root } from './shell.js';

/** `bundles` has the name of the bundle for each of those entries. */
const importingLazily = (bundles) => ({
  name: 'lazy-bundles',
  setup(builder) {
    builder.onResolve({ filter: /\/(index|browser)\.js$/ }, ({ path: wanted, resolveDir }) => {
      const path = bundles[relative(root, join(resolveDir, wanted)).replaceAll('\\', '/')];
      return path && { path, external: true };
    });
  },
});

/** The settings for esbuild. `withGlue` has those that a bundle with Emscripten's glue needs, for each platform, and
 * `ofEngine` what the engine changes in them. */
export function runBuilds(common, withGlue, ofEngine) {
  const pair = ({ run, engine, entry, library, extension = '.js' }, runSettings, engineSettings) => [
    {
      ...common,
      entryPoints: { [run]: 'js/run/index.ts' },
      plugins: [
        importingLazily({ 'js/index.js': library, 'js/engine/browser.js': `./${engine.split('/').pop()}${extension}` }),
      ],
      ...runSettings,
    },
    {
      ...engineSettings,
      ...ofEngine,
      define: { ...engineSettings.define, ...ofEngine.define },
      entryPoints: { [engine]: `js/engine/${entry}.ts` },
      minify: true,
    },
  ];
  const esm = { format: 'esm' };
  const commonJs = { format: 'cjs', platform: 'node', supported: { 'dynamic-import': false } };
  return [
    pair({ run: 'run', engine: 'engine', entry: 'browser', library: './browser.js' }, esm, withGlue.browser),
    pair(
      { run: 'run-development', engine: 'engine-development', entry: 'development', library: './development.js' },
      esm,
      withGlue.browser,
    ),
    pair({ run: 'run-node', engine: 'engine-node', entry: 'node', library: './node.js' }, esm, withGlue.node),
    pair(
      { run: 'run', engine: 'engine', entry: 'node', library: './node.cjs', extension: '.cjs' },
      { ...commonJs, outExtension: { '.js': '.cjs' } },
      withGlue.nodeCommonJs,
    ),
    pair(
      { run: 'miniprogram/run', engine: 'miniprogram/engine', entry: 'miniprogram', library: './miniprogram.js' },
      { ...commonJs, target: withGlue.miniProgram.target, inject: ['js/miniprogram/text-decoder.ts'] },
      withGlue.miniProgram,
    ),
  ].flat();
}
