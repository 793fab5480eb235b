// `paddlejs-opt/run` imports the library only when a model needs the core. Each of the library's entries finds the
// WebAssembly in its own way, so each has a copy of `run` beside it.
import { join } from 'node:path';
import { root } from './shell.js';

const importingLibraryFrom = (path) => ({
  name: 'lazy-library',
  setup(builder) {
    builder.onResolve({ filter: /\/index\.js$/ }, ({ path: wanted, resolveDir }) =>
      join(resolveDir, wanted) === join(root, 'js/index.js') ? { path, external: true } : undefined,
    );
  },
});

/** The settings for esbuild. */
export function runBuilds(common, miniProgramSyntax) {
  const copy = (name, library, settings) => ({
    ...common,
    entryPoints: { [name]: 'js/run/index.ts' },
    plugins: [importingLibraryFrom(library)],
    format: 'esm',
    ...settings,
  });
  const commonJs = { format: 'cjs', platform: 'node', supported: { 'dynamic-import': false } };
  return [
    copy('run', './browser.js'),
    copy('run-development', './development.js'),
    copy('run-node', './node.js'),
    copy('run', './node.cjs', { ...commonJs, outExtension: { '.js': '.cjs' } }),
    copy('miniprogram/run', './miniprogram.js', {
      ...commonJs,
      target: miniProgramSyntax,
      inject: ['js/miniprogram/text-decoder.ts'],
    }),
  ];
}
