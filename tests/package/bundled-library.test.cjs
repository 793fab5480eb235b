// The package as users install it: its entries, their types, and its core's way through bundlers.
const { readFileSync } = require('node:fs');
const { optimize } = require('../../dist/node.cjs');
const { modelOf } = require('../support/index.cjs');
const { usePages, useProjects } = require('../support/project.cjs');

const newProject = useProjects();
const open = usePages();
const { model } = modelOf((builder, x) => builder.op('relu', x));
const countOps = `optimize({ model: ${JSON.stringify(model)} }).then(({ report }) => report.after.ops)`;

const appFiles = (importLine) => ({
  'worker.js': `import { optimize } from 'paddlejs-opt';\n${countOps}.then((ops) => postMessage(ops));`,
  'main.js': `${importLine}
    const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
    Promise.all([${countOps}, new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)))]).then(
      (counts) => (document.querySelector('output').textContent = JSON.stringify(counts)),
    );`,
  'index.html': '<output></output><script type="module" src="./main.js"></script>',
  'vite.config.mjs': "export default { base: '/sub/' };",
  'webpack.config.js': "module.exports = { mode: 'none', entry: './main.js' };",
});

async function expectBothToWork(url) {
  const { ops } = (await optimize({ model })).report.after;
  expect(await (await open(url)).shown()).toEqual([ops, ops]);
}

test.each(['vite', 'vite8'])('a page and a worker find the core through %s and its dev server', async (vite) => {
  const project = newProject(appFiles("import { optimize } from 'paddlejs-opt';"), { vite });
  await project.buildWithVite();
  await expectBothToWork(await project.serve('dist', '/sub/'));
  await expectBothToWork(await project.serveWithVite());
});

test('and through webpack, from CommonJS too', async () => {
  const files = appFiles("const { optimize } = require('paddlejs-opt');");
  const project = newProject({ ...files, 'dist/index.html': '<output></output><script src="main.js"></script>' });
  await project.buildWithWebpack();
  await expectBothToWork(await project.serve('dist', '/sub/'));
});

test('every entry has types and runs, as an ES module and as CommonJS', async () => {
  const code = `
    import { listPasses, type Report } from 'paddlejs-opt';
    import { loadModel } from 'paddlejs-opt/loader';
    import { openModel } from 'paddlejs-opt/run';
    import { optimize } from 'paddlejs-opt/miniprogram';
    ${['vite', 'webpack', 'rollup', 'esbuild'].map((name) => `import ${name} from 'paddlejs-opt/${name}';`).join('\n')}
    export const errorOf = (report: Report): number | undefined => report.precision?.error;
    // @ts-expect-error: no such precision
    export const wrong = () => vite({ precision: 'int4' });
    const made = [vite(), webpack(), rollup({ precision: 'f16' }), esbuild(), loadModel, optimize, openModel];
    void listPasses().then((passes) => console.log(made.map((each) => typeof each).join(), passes.length > 0));`;
  const compilerOptions = { strict: true, module: 'node16', skipLibCheck: true, types: ['paddlejs-opt/client'] };
  const project = newProject({
    'esm.mts': code,
    'cjs.cts': code,
    'app.mts': `
      import plain from './det/model.json?paddlejs';
      import small from './det/inference.pdmodel?precision=int8&paddlejs';
      export const facts: [string, number] = [plain.modelPath, small.feedShape.fw];
      // @ts-expect-error: no such field
      small.chunkNum;`,
    'tsconfig.json': JSON.stringify({ compilerOptions }),
  });
  await project.run(['node_modules/typescript/bin/tsc']);
  for (const script of ['esm.mjs', 'cjs.cjs']) {
    expect(await project.run([script])).toBe('object,object,object,object,function,function,function true\n');
  }
});

test('paddlejs-opt/run and both runtimes compile under strict, and nothing in its types is `any`', async () => {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: 'esnext',
    moduleResolution: 'bundler',
    target: 'es2022',
  };
  const project = newProject({
    'tsconfig.json': JSON.stringify({ compilerOptions: { ...compilerOptions, types: ['paddlejs-opt/client'] } }),
    'app.ts': `
      import * as paddlejs from '@paddlejs/paddlejs-core';
      import '@paddlejs/paddlejs-backend-webgl';
      import * as onnxruntime from 'onnxruntime-web';
      import { type TextLine, openModel, openOcr } from 'paddlejs-opt/run';
      import detector from './det?paddlejs';

      const model = await openModel(detector, { paddlejs, threshold: 0.3 });
      const result = await model.predict(new Image());
      export const left: number | undefined = result.task === 'detect' ? result.boxes[0]?.box[0] : undefined;
      // @ts-expect-error: only a detector gives boxes
      result.boxes;
      // @ts-expect-error: no such task
      await openModel('/m', { task: 'translate' });
      // @ts-expect-error: no such member
      paddlejs.Runer;
      export const value: number | undefined = (await model.run([1])).outputs[0]?.data[0];
      const ocr = await openOcr({ detector, recognizer: 'rec.onnx' }, { paddlejs, onnxruntime });
      export const lines: TextLine[] = await ocr.read(new ImageData(1, 1));`,
  });
  const listed = (await project.run(['node_modules/typescript/bin/tsc', '--listFiles'])).trim().split('\n');
  const ours = listed.filter((path) => path.startsWith(project.path('node_modules/paddlejs-opt')));
  expect(ours).toContain(project.path('node_modules/paddlejs-opt/dist/types/run/index.d.ts'));
  // The loader's LoadedModel has `any` on purpose. It shares a file with types that `run` uses, and must not be one of them.
  const comments = /\/\*[^]*?\*\/|\/\/.*/g;
  const loadedModel =
    /^export interface LoadedModel {[^]*?^}|^export declare function (expandModel|runnerOptionsOf).*/gm;
  const typesIn = (path) => readFileSync(path, 'utf8').replace(comments, '').replace(loadedModel, '');
  expect(ours.filter((path) => /\b(any|LoadedModel)\b/.test(typesIn(path)))).toEqual([]);
});
