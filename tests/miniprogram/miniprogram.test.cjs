const { join } = require('node:path');
const { expandModel } = require('../../dist/loader.cjs');
const { optimize } = require('../../dist/node.cjs');
const { ModelBuilder, cli, errorsOf, filesOf, modelOf, root, scratchFolder } = require('../support/index.cjs');
const { filesUnder, under } = require('../support/project.cjs');
const { launch } = require('../support/wechat.cjs');

const small = modelOf((model, x) =>
  model.op('elementwise_mul', { X: x, Y: model.weight([4, 6, 8], undefined, '权重😀') }),
);
const large = modelOf((model, x) => model.conv(model.conv(x, 4, 256), 256, 256));
const target = 'miniprogram';

const contentOf = ({ modelObj: { model, params } }) => ({
  json: JSON.stringify(model),
  weights: Buffer.from(params.slice(0).buffer).toString('base64'),
});

async function webContent(source, options) {
  const { model, files } = await optimize(source, options);
  return contentOf(expandModel(model, [files['chunk_1.dat']]));
}

function projectOf({ files, report }) {
  const subpackages = report.packages.slice(1).map((each) => ({ root: `m/${each.root}`, pages: [] }));
  return { ...under('m', files), 'app.json': JSON.stringify({ subpackages }) };
}

describe('output', () => {
  test.each(['f32', 'f16', 'int8'])('of a small model loads from the main package, in %s', async (precision) => {
    const result = await optimize(small, { target, precision });
    const { bytes } = result.report.after;
    expect(result.report.packages).toEqual([{ root: '', files: ['model.js', 'part_1/data.js'], bytes }]);
    expect(contentOf(await launch(projectOf(result))('m/model.js').load())).toEqual(
      await webContent(small, { precision }),
    );
  });

  test('of a large model fits the subpackages that the command lists, and replaces earlier parts', async () => {
    const project = scratchFolder({
      'app.json': '{}',
      ...under('models/big', (await optimize(large, { target, chunkSize: 1000 })).files),
    });
    expect(Object.keys(filesUnder(project))).toContain('models/big/part_3/data.js');
    const { stderr } = cli(scratchFolder(filesOf(large)), '-o', join(project, 'models/big'), '--target', target);
    const subpackages = JSON.parse(`[${stderr.match(/\{"root".*\}/g)}]`);
    expect(subpackages.map((each) => each.root)).toEqual(['models/big/part_1', 'models/big/part_2']);

    const files = filesUnder(project);
    expect(Object.keys(files)).toHaveLength(4);
    expect(() => launch(files)).toThrow('The package main is too large');
    const steps = [];
    const { load } = launch({ ...files, 'app.json': JSON.stringify({ subpackages }) })('models/big/model.js');
    const loaded = await load({ onProgress: (step) => steps.push(step.loaded / step.total) });
    expect(contentOf(loaded)).toEqual(await webContent(large));
    expect(steps).toEqual([0, expect.any(Number), 1]);
  });

  test('rejects when a part is missing, or belongs to another model', async () => {
    const [project, other] = await Promise.all(
      ['f32', 'f16'].map(async (precision) => projectOf(await optimize(small, { target, precision, chunkSize: 1 }))),
    );
    const part = 'm/part_2/data.js';
    await expect(launch({ ...project, [part]: other[part] })('m/model.js').load()).rejects.toThrow('another model');
    delete project[part];
    await expect(launch(project)('m/model.js').load()).rejects.toThrow('Could not load part 2');
  });

  test("warns past what a service provider's mini-program holds, and refuses past what any does", async () => {
    const holding = (megabytes) => {
      const rows = Math.ceil((megabytes * 2 ** 20 * 3) / 4 / 4 / 4096);
      const builder = new ModelBuilder([1, 1, 1, rows]);
      builder.vars.w = { name: 'w', shape: [rows, 4096], persistable: true };
      const { model } = builder.finish(builder.op('matmul_v2', { X: builder.input, Y: 'w' }));
      return { model, weights: [new Float32Array(rows * 4096).map((_, index) => index % 7)] };
    };
    expect((await optimize(holding(20), { target })).report.diagnostics).toContainEqual(
      expect.objectContaining({ id: 'miniprogram-large', severity: 'warning', values: { limit: 20 * 2 ** 20 } }),
    );
    expect(await errorsOf(optimize(holding(30.1), { target }))).toMatchObject([
      {
        id: 'miniprogram-too-large',
        values: { limit: 30 * 2 ** 20 },
        hint: expect.stringContaining('precision: "int8"'),
      },
    ]);
  });

  test('needs the weights, and parts that fit a package', async () => {
    expect(await errorsOf(optimize({ model: small.model }, { target }))).toMatchObject([{ id: 'weights-needed' }]);
    await expect(optimize(small, { target, chunkSize: 4096 })).rejects.toThrow('chunkSize must be at most');
  });
});

describe('the library', () => {
  const built = filesUnder(join(root, require('../../package.json').miniprogram));
  const app = { 'app.js': "module.exports = require('paddlejs-opt/miniprogram');" };

  test('gives the same files as in Node', async () => {
    const library = launch({ ...app, ...under('miniprogram_npm/paddlejs-opt', built) })('app.js');
    const options = { precision: 'int8', verify: true };
    const [actual, expected] = [await library.optimize(small, options), await optimize(small, options)];
    expect(JSON.stringify(actual)).toBe(JSON.stringify(expected));
    expect(await errorsOf(library.optimize({ files: { 'model.json': '{"模型"' } }))).toHaveLength(1);
  });

  test('takes the path of its core', async () => {
    const { 'core.wasm.br': wasm, ...code } = built;
    const library = launch({ ...app, ...under('miniprogram_npm/paddlejs-opt', code), 'lib/core.wasm.br': wasm })(
      'app.js',
    );
    await expect(library.listPasses()).rejects.toThrow('init({ wasm })');
    await expect(library.init({ wasm })).rejects.toThrow('must be a path');
    await library.init({ wasm: '/lib/core.wasm.br' });
    expect((await library.inspect(small)).ops).toBe(2);
  });
});
