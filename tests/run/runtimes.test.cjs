// `openModel` on ONNX Runtime Web, and on both runtimes with the files that earlier releases stored.
const { join } = require('node:path');
const { optimize } = require('../../dist/node.cjs');
const { openModel } = require('../../dist/run.cjs');
const { fixtures, sample, stored } = require('../support/fixtures.cjs');
const { TOLERANCE, difference, readFolder } = require('../support/index.cjs');
const { pdmodelFiles } = require('../support/paddle-pdmodel.cjs');
const { openRunPages, runOnce } = require('../support/run-page.cjs');
const { pictureOf } = require('../tasks/support.cjs');

let pages;
let page;
beforeAll(async () => {
  pages = await openRunPages();
  page = await pages.open();
  await page.evaluate(async (url) => void (window.ort = await import(url)), pages.serveOrt());
});
afterAll(() => pages.close());

const urlOf = (files) => `${pages.serve(files)}model.onnx`;

/** For `page.evaluate`: opens a model on ONNX Runtime, and runs it on each of the inputs. */
async function runOnOrt({ url, inputs }) {
  const model = await window.run.openModel(url, { onnxruntime: window.ort });
  const runs = await Promise.all(inputs.map((each) => model.run(each)));
  await model.dispose();
  return {
    inputs: model.inputs,
    runs: runs.map(({ outputs }) => outputs.map(({ name, shape, data }) => ({ name, shape, values: [...data] }))),
  };
}

describe('on ONNX Runtime', () => {
  test('sizes stay open, integers stay exact, outputs keep their order, and no core is fetched', async () => {
    const source = pdmodelFiles({
      inputs: { x: { shape: [-1, 2, -1, -1] }, count: { shape: [1], dtype: 'int64' } },
      ops: [
        ['relu', { X: 'x' }, 'y'],
        ['scale', { X: 'count' }, 'more', { bias: 1 }],
      ],
      outputs: ['y', 'more'],
    });
    const { files } = await optimize({ files: source }, { format: 'onnx' });
    const shapes = [
      [1, 2, 1, 2],
      [2, 2, 1, 1],
    ];
    const inputs = shapes.map((shape) => ({ x: { shape, data: [1, -2, 3, -4] }, count: [2 ** 40] }));
    expect(await page.evaluate(runOnOrt, { url: urlOf(files), inputs })).toEqual({
      inputs: [
        { name: 'x', dtype: 'float32', shape: [-1, 2, -1, -1] },
        { name: 'count', dtype: 'int64', shape: [1] },
      ],
      runs: shapes.map((shape) => [
        { name: 'y', shape, values: [1, 0, 3, 0] },
        { name: 'more', shape: [1], values: [2 ** 40 + 1] },
      ]),
    });
    expect(pages.requests.filter((url) => /core.*\.wasm/.test(url))).toEqual([]);
  });

  test("predict follows the file's recipe, as the core does", async () => {
    const { files } = await optimize({ files: readFolder(join(fixtures, 'recipe-1')) }, { format: 'onnx' });
    const picture = pictureOf(31, 20);
    const { classes } = await (await openModel({ files })).predict(picture);
    const predict = async ({ url, picture }) =>
      (await window.run.openModel(url, { onnxruntime: window.ort })).predict(picture);
    expect(await page.evaluate(predict, { url: urlOf(files), picture })).toEqual({
      task: 'classify',
      classes: classes.map((each) => ({ ...each, label: expect.any(String), score: expect.closeTo(each.score, 4) })),
    });
  });

  test('sessionOptions reach the session', async () => {
    const open = (url) =>
      window.run.openModel(url, { onnxruntime: window.ort, sessionOptions: { executionProviders: ['none'] } });
    await expect(page.evaluate(open, urlOf(readFolder(join(fixtures, '0.1/onnx'))))).rejects.toThrow('[none]');
  });
});

describe('what was stored', () => {
  const onnxOf01 = { ...stored.find(({ name }) => name === '0.1/f32'), name: '0.1/onnx' };
  onnxOf01.files = readFolder(join(fixtures, onnxOf01.name));

  test.each([...stored, onnxOf01])('as $name still runs', async ({ files, answer }) => {
    const [{ values }] = files['model.onnx']
      ? (await page.evaluate(runOnOrt, { url: urlOf(files), inputs: [sample] })).runs[0]
      : await page.evaluate(runOnce, { url: pages.serve(files), input: sample });
    expect(difference(answer, values)).toBeLessThan(TOLERANCE);
  });

  test('in a recipe is still found in an ONNX file', async () => {
    const recipeIn = async (url) => (await window.run.openModel(url, { onnxruntime: window.ort })).recipe;
    const url = urlOf(readFolder(join(fixtures, 'packed-onnx-1/int8')));
    expect(await page.evaluate(recipeIn, url)).toEqual({ version: 1, task: 'classify', labels: [...'abcd'] });
  });
});
