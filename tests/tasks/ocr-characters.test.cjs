// A recognizer's characters under the key `character` of its ONNX file's metadata, as PP-OCRv6 has them.
const { optimize } = require('../../dist/node.cjs');
const { openModel } = require('../../dist/run.cjs');
const { asInput, ints, onnxFile } = require('../support/onnx-model.cjs');
const { openRunPages } = require('../support/run-page.cjs');

const modelOf = (character, shape = [1, 3, 4]) =>
  onnxFile({
    inputs: { x: { shape: [1, 3, 2, 2] } },
    outputs: { y: { shape } },
    nodes: [
      ['Reshape', ['x', ints(...shape)], 'steps'],
      ['Softmax', 'steps', 'y'],
    ],
    metadata: { character },
  });

let pages;
beforeAll(async () => (pages = await openRunPages()));
afterAll(() => pages.close());

async function onOnnxRuntime(file) {
  const open = async ({ url, ortUrl }) =>
    (await window.run.openModel(url, { onnxruntime: await import(ortUrl) })).recipe;
  const url = `${pages.serve({ 'model.onnx': file })}model.onnx`;
  return (await pages.open()).evaluate(open, { url, ortUrl: pages.serveOrt() });
}

describe.each([
  ['at conversion', async (file) => (await optimize(asInput(file), { format: 'onnx' })).report.recipe],
  ['on our engine', async (file) => (await openModel(asInput(file))).recipe],
  ['on ONNX Runtime', onOnnxRuntime],
])('%s', (_, recipeOf) => {
  test('they are its labels', async () => {
    expect((await recipeOf(modelOf('a\n中\n'))).labels).toEqual(['a', '中']);
  });

  test('a list that does not fit, or that of another kind of model, is left alone', async () => {
    expect((await recipeOf(modelOf('a')))?.labels).toBeUndefined();
    expect((await recipeOf(modelOf('a\nb', [3, 4])))?.labels).toBeUndefined();
  });
});

test('labels that are given come first', async () => {
  const { files } = await optimize(asInput(modelOf('a\nb')), { format: 'onnx', labels: ['c', 'd'] });
  expect((await onOnnxRuntime(files['model.onnx'])).labels).toEqual(['c', 'd']);
});
