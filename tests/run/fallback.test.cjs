// Models in parts for the GPU and the CPU. The oracle's tests hold each op that needs the CPU to Paddle's answer.
const fs = require('node:fs');
const { join } = require('node:path');
const { evaluate, inspect, optimize } = require('../../dist/node.cjs');
const support = require('../support/index.cjs');
const { pdmodelFiles } = require('../support/paddle-pdmodel.cjs');
const { randomTensor } = require('../support/paddle-weights.cjs');
const { openRunPages, runOnce } = require('../support/run-page.cjs');

const { TOLERANCE, cli, difference, errorsOf, modelOf, randomValues, readFolder, root, scratchFolder } = support;

const conv = (from, filter, to) => ['conv2d', { Input: from, Filter: filter }, { Output: to }, { paddings: [1, 1] }];
/** Two convolutions with a sine between them, a tensor that passes it by, and a top-k at the end. */
const sandwich = (channels, side) => ({
  files: pdmodelFiles({
    inputs: { x: { shape: [1, 3, side, side] } },
    weights: { first: randomTensor([channels, 3, 3, 3], 1), second: randomTensor([channels, channels, 3, 3], 2) },
    ops: [
      conv('x', 'first', 'features'),
      ['sin', { X: 'features' }, 'waves'],
      ['elementwise_add', { X: 'waves', Y: 'features' }, 'mixed'],
      conv('mixed', 'second', 'scores'),
      ['reduce_mean', { X: 'scores' }, 'means', { dim: [2, 3] }],
      ['top_k_v2', { X: 'means' }, { Out: 'best', Indices: 'places' }, { k: 2 }],
    ],
    outputs: ['places', 'best', 'means'],
  }),
});
const [small, large] = [sandwich(4, 6), sandwich(96, 18)];
const placementOf = ({ report }) => report.diagnostics.find(({ id }) => id === 'cpu-fallback')?.values;

let pages;
let page;
beforeAll(async () => {
  pages = await openRunPages();
  page = await pages.open();
});
afterAll(() => pages.close());

async function expectRightInBrowser(source, { files }, input) {
  const { outputs: expected } = await evaluate(source, { sample: input });
  const outputs = await page.evaluate(runOnce, { url: pages.serve(files), input: Array.from(input) });
  expect(outputs.map(({ name, shape }) => [name, shape])).toEqual(expected.map(({ name, shape }) => [name, shape]));
  expected.forEach(({ data }, index) => expect(difference(data, outputs[index].values)).toBeLessThan(TOLERANCE));
  expect([page.errors, await page.evaluate(() => window.gpu.textures.size)]).toEqual([[], 0]);
}

test('a refusal offers the fallback', async () => {
  const [{ remedies }] = await errorsOf(optimize(small));
  expect(remedies.map(({ options }) => options)).toContainEqual({ cpuFallback: true });
});

test('a model that needs no CPU is written as it is without the option', async () => {
  const source = modelOf((builder, x) => builder.op('sigmoid', x));
  expect((await optimize(source, { cpuFallback: true })).files).toEqual((await optimize(source)).files);
});

test('work that is worth a hand-over goes back to the GPU', async () => {
  const result = await optimize(large, { cpuFallback: true, verify: true, chunkSize: 100 });
  expect(placementOf(result)).toMatchObject({ gpuParts: 2, cpuParts: 2, cpuOps: { sin: 1 } });
  expect(result.report.verification.verdict).toBe('verified');
  await expectRightInBrowser(large, result, randomValues([1, 3, 18, 18]));
});

test('a little work stays on the CPU', async () => {
  const result = await optimize(small, { cpuFallback: true });
  expect(placementOf(result)).toMatchObject({ gpuParts: 1, cpuParts: 1, cpuOps: { sin: 1, conv2d: 1 } });
  await expectRightInBrowser(small, result, randomValues([1, 3, 6, 6]));
});

test('a model may have several inputs, and a batch', async () => {
  const files = pdmodelFiles({
    inputs: { x: { shape: [2, 1, 1, 2] }, factor: { shape: [1] } },
    weights: { filter: { shape: [1, 1, 1, 1], data: [2] } },
    ops: [
      ['conv2d', { Input: 'x', Filter: 'filter' }, { Output: 'doubled' }],
      ['elementwise_mul', { X: 'doubled', Y: 'factor' }, 'y'],
    ],
    outputs: ['y'],
  });
  const url = pages.serve((await optimize({ files }, { cpuFallback: true })).files);
  const outputs = await page.evaluate(runOnce, { url, input: { x: [1, 2, 3, 4], factor: [10] } });
  expect(outputs).toEqual([{ name: 'y', shape: [2, 1, 1, 2], values: [20, 40, 60, 80] }]);
});

test('a stock Runner and the loader say what the model needs', async () => {
  const url = pages.serve((await optimize(small, { cpuFallback: true })).files);
  const messages = await page.evaluate(async (url) => {
    const stock = new window.core.Runner({ modelPath: location.origin + url, feedShape: { fh: 6, fw: 6 } });
    const { loadModel } = await import('/dist/loader.js');
    return Promise.all([stock.init(), loadModel(url)].map((opening) => opening.catch(({ message }) => message)));
  }, url);
  expect(messages).toEqual(Array(2).fill(expect.stringContaining('openModel of paddlejs-opt/run')));
});

test('it reads back: to inspect, to convert again, and to say where each op went', async () => {
  const { files, report } = await optimize(small, { cpuFallback: true, nodes: true });
  expect(report.before.nodes.find(({ type }) => type === 'sin').fate.kind).toBe('kept');
  expect(await inspect({ files })).toMatchObject({ opCounts: report.after.opCounts, outputs: report.after.outputs });
  const again = await optimize({ files }, { format: 'onnx', verify: true });
  expect(again.report.after.outputs).toEqual(report.after.outputs);
  expect(await errorsOf(optimize({ files }, { inputShape: [1, 3, 8, 8] }))).toMatchObject([{ id: 'already-in-parts' }]);
});

test.each([
  ['fallback-version', (json) => (json.fallback.version = 2)],
  ['weights-mismatch', (json) => (json.fallback.bytes += 4)],
  ['invalid-model', (json) => json.fallback.parts.shift()],
  ['invalid-model', (json) => (json.fallback.parts[0].outputs[0].shape = [7])],
  ['invalid-model', (json) => (json.fallback.parts[1].graph += '}')],
  ['invalid-model', (json) => (json.fallback.outputs[0].tensor = 'nothing')],
])('a damaged file is refused with %s', async (id, damage) => {
  const { files, model } = await optimize(small, { cpuFallback: true });
  damage(model);
  expect(await errorsOf(inspect({ files: { ...files, 'model.json': JSON.stringify(model) } }))).toMatchObject([{ id }]);
});

test('an op that nobody knows is still refused', async () => {
  const unknown = modelOf((builder, x) => builder.op('my_op', builder.op('sin', x), {}, [1, 4, 6, 8]));
  expect(await errorsOf(optimize(unknown, { cpuFallback: true }))).toContainEqual(
    expect.objectContaining({ op: 'my_op' }),
  );
});

test.each([
  ['f16', 0.55],
  ['int8', 0.35],
])('the parts for the GPU are packed in %s, and are not rounded again', async (precision, share) => {
  const options = { cpuFallback: true, precision, maxError: 0.05 };
  const packed = await optimize(large, options);
  const { error, bytes, f32Bytes } = packed.report.precision;
  expect(placementOf(packed).gpuParts).toBe(2);
  expect(bytes).toBe(packed.files['chunk_1.dat'].length);
  expect(bytes).toBeLessThan(share * f32Bytes);
  expect(error).toBeGreaterThan(0);

  const sample = randomValues([1, 3, 18, 18]);
  const meansOf = async (input) => (await evaluate(input, { sample })).outputs[2].data;
  expect(difference(await meansOf(large), await meansOf({ files: packed.files }))).toBeLessThan(0.05);
  await expectRightInBrowser({ files: packed.files }, packed, sample);
  expect((await optimize({ files: packed.files }, options)).files['chunk_1.dat']).toEqual(packed.files['chunk_1.dat']);
});

test('the command replaces such a model whole', () => {
  const output = join(scratchFolder(), 'out');
  expect(cli(scratchFolder(large.files), '-o', output, '--cpu-fallback', '--chunk-size', '100').status).toBe(0);
  expect(cli(scratchFolder(small.files), '-o', output, '--cpu-fallback').status).toBe(0);
  expect(fs.readdirSync(output).sort()).toEqual(['chunk_1.dat', 'model.json']);
});

test('what was stored with packed parts still runs', async () => {
  const files = readFolder(join(root, 'tests/fixtures/packed-fallback-1/int8'));
  await expectRightInBrowser({ files }, { files }, randomValues([1, 3, 16, 16]));
});

test('what was stored in version 1 of the format still runs', async () => {
  const files = readFolder(join(root, 'tests/fixtures/fallback-1'));
  await expectRightInBrowser(small, { files }, randomValues([1, 3, 6, 6]));
});
