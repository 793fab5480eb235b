// The package as users install it: its entries, their types, and its core's way through bundlers.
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
    import { optimize } from 'paddlejs-opt/miniprogram';
    ${['vite', 'webpack', 'rollup', 'esbuild'].map((name) => `import ${name} from 'paddlejs-opt/${name}';`).join('\n')}
    export const errorOf = (report: Report): number | undefined => report.precision?.error;
    // @ts-expect-error: no such precision
    export const wrong = () => vite({ precision: 'int4' });
    const made = [vite(), webpack(), rollup({ precision: 'f16' }), esbuild(), loadModel, optimize];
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
    expect(await project.run([script])).toBe('object,object,object,object,function,function true\n');
  }
});
