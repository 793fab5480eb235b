const { expandModel } = require('../../dist/loader.cjs');
const { evaluate, inspect, optimize } = require('../../dist/node.cjs');
const support = require('../support/index.cjs');
const { openRuntime } = require('../support/runtime.cjs');

const { cli, difference, errorsOf, filesOf, modelOf, randomValues, scratchFolder } = support;
const sample = randomValues([1, 3, 6, 8]);
const pointwise = (model, x, filter) => model.op('conv2d', { Input: x, Filter: filter }, { fuse_relu: false });
const trunk = (model, x) => model.op('relu', model.conv(model.op('relu', model.conv(x, 4, 32)), 32, 32));
const plain = modelOf((model, x) => model.conv(trunk(model, x), 32, 32));

const answerOf = async (input) => (await evaluate(input, { sample })).outputs[0].data;
const errorOf = async (source, { files }) => difference(await answerOf(source), await answerOf({ files }));
const idsOf = ({ report }) => report.diagnostics.map(({ id }) => id);

// Pairs of filters are almost equal and the next layer takes their difference, which rounding swamps.
function fragileLayers(model, x) {
  const common = randomValues([4, 32], 3);
  const own = randomValues([8, 32], 4);
  const twins = own.map((value, index) => common[index % common.length] + value / 500);
  const differences = Array.from({ length: 32 }, (_, i) => (i % 4 === i >> 3 ? (i % 8 < 4 ? 500 : -500) : 0));
  const paired = model.op('leaky_relu', pointwise(model, x, model.weight([8, 32, 1, 1], twins)), { alpha: 0.5 });
  return pointwise(model, paired, model.weight([4, 8, 1, 1], differences));
}

test.each([
  ['f16', 0.52, 0.002],
  ['int8', 0.35, 0.03],
])('%s shrinks the weights, and reports the error that there is', async (precision, share, limit) => {
  const result = await optimize(plain, { precision, sample });
  const { precision: report, after } = result.report;
  expect(report).toMatchObject({ input: 'sample', complete: true, bytes: result.files['chunk_1.dat'].length });
  expect(report.f32Bytes).toBe((await optimize(plain)).report.after.weightBytes);
  expect(report.bytes / report.f32Bytes).toBeLessThan(share);
  expect(report.error).toBeCloseTo(await errorOf(plain, result), 5);
  expect(report.error).toBeLessThan(limit);
  expect((await inspect({ files: result.files })).bytes).toBe(after.bytes);
});

test('f16 rounds each value to the nearest half float', async () => {
  const values = [65504, -1 - 2 ** -10, 1 + 2 ** -12, 2 - 2 ** -12, 2 ** -24, 2 ** -14 - 2 ** -26, 1e-10, 0];
  const source = modelOf((model, x) => {
    const filter = Array.from({ length: 4 * 4 * 9 }, (_, i) => values[i % 9] ?? 1);
    return pointwise(model, model.op('relu', x), model.weight([4, 4, 3, 3], filter));
  });
  const { model, files } = await optimize(source, { precision: 'f16', maxError: 1 });
  const stored = [...expandModel(model, [files['chunk_1.dat']]).modelObj.params.slice(0)];
  expect(stored.slice(-9)).toEqual([65504, -1 - 2 ** -10, 1, 2, 2 ** -24, 2 ** -14, 0, 0, 1]);
});

test.each([
  ['f16', 0.002],
  ['int8', 0.03],
])('%s holds weights of 3e8 that read faint channels', async (precision, limit) => {
  const source = modelOf((model, x) => {
    const size = (channel) => (channel % 8 === 0 ? 3e8 : 1);
    const faint = randomValues([32, 32], 5).map((value, i) => value / size(i >> 5));
    const huge = randomValues([32, 32], 6).map((value, i) => value * size(i % 32));
    const middle = model.op('relu', pointwise(model, trunk(model, x), model.weight([32, 32, 1, 1], faint)));
    return pointwise(model, middle, model.weight([32, 32, 1, 1], huge));
  });
  const result = await optimize(source, { precision, maxError: 1 });
  expect(result.report.precision.tensors.f32).toBe(0);
  expect(await errorOf(source, result)).toBeLessThan(limit);
});

test('a sensitive tensor stays wider, and the others do not', async () => {
  const source = modelOf((model, x) => fragileLayers(model, trunk(model, x)));
  expect(await errorOf(source, await optimize(source, { precision: 'int8', maxError: 100 }))).toBeGreaterThan(0.3);
  const result = await optimize(source, { precision: 'int8' });
  expect(await errorOf(source, result)).toBeLessThan(0.05);
  expect(result.report.precision.bytes / result.report.precision.f32Bytes).toBeLessThan(0.35);
});

test('inner tensors are watched when the output says nothing', async () => {
  const silenced = (model, x) => model.op('relu', model.op('scale', x, { scale: 1, bias: -1e6 }));
  const source = modelOf((model, x) => silenced(model, model.op('relu', fragileLayers(model, trunk(model, x)))));
  const loose = (await optimize(source, { precision: 'int8', maxError: 100 })).report.precision;
  expect(loose.error).toBe(0);
  expect(loose.layerError).toBeGreaterThan(0.3);
  for (const maxError of [undefined, 0.03]) {
    expect((await optimize(source, { precision: 'int8', maxError })).report.precision.layerError).toBeLessThan(0.03);
  }
});

test('a tighter maxError is met, with larger weights and a bounded number of evaluations', async () => {
  let previous = 0;
  for (const maxError of [0.1, 0.002, 0]) {
    let evaluations = 0;
    const onProgress = ({ stage }) => (evaluations += stage === 'precision');
    const result = await optimize(plain, { precision: 'int8', maxError, sample, onProgress });
    expect(await errorOf(plain, result)).toBeLessThanOrEqual(maxError + 1e-6);
    expect(result.report.precision.bytes).toBeGreaterThan(previous);
    expect(evaluations).toBeLessThan(20);
    previous = result.report.precision.bytes;
  }
});

test.each(['f16', 'int8'])('packing %s output again changes nothing', async (precision) => {
  const { files } = await optimize(plain, { precision, chunkSize: 8 });
  const again = await optimize({ files }, { precision, chunkSize: 8 });
  expect(again.files).toEqual(files);
  expect(idsOf(again)).toContain('packed-input');
});

test('past an op that cannot be evaluated, weights stop at f16 and no budget is promised', async () => {
  const source = modelOf((model, x) => model.conv(model.op('mine', trunk(model, x), {}, [1, 32, 6, 8]), 32, 32));
  const options = { precision: 'int8', allowOp: ['mine'] };
  const result = await optimize(source, options);
  expect(result.report.precision.complete).toBe(false);
  expect(result.model.packing.tensors.at(-1)[0]).toBe(16);
  expect(idsOf(result)).toContain('error-unmeasured');
  expect(await errorsOf(optimize(source, { ...options, maxError: 0.1 }))).toMatchObject([{ id: 'error-unmeasured' }]);
});

test.each([
  ['a later version', (packing) => (packing.version = 2), 'packing-version'],
  ['a missing tensor', (packing) => packing.tensors.pop(), 'invalid-model'],
  ['an unknown width', (packing) => (packing.tensors[0][0] = 4), 'invalid-model'],
  ['scales that do not fit', (packing) => (packing.tensors[1] = [8, 7, 1]), 'invalid-model'],
  ['another size', (packing) => (packing.tensors[2] = [32, 0, 0]), 'weights-mismatch'],
  ['a missing chunk', (packing) => ((packing.tensors[2] = [32, 0, 0]), packing.chunks++), 'missing-file'],
])('packing with %s is refused', async (_, change, id) => {
  const { model, files } = await optimize(plain, { precision: 'int8' });
  change(model.packing);
  expect(await errorsOf(optimize({ files: { ...files, 'model.json': JSON.stringify(model) } }))).toMatchObject([
    { id },
  ]);
});

test('packing needs the weights, and so does a packed model', async () => {
  const { model } = await optimize(plain, { precision: 'f16' });
  for (const call of [() => optimize({ model: plain.model }, { precision: 'f16' }), () => optimize({ model })]) {
    expect(await errorsOf(call())).toMatchObject([{ id: 'weights-needed' }]);
  }
});

test('the command line reports the error, and refuses what cannot go together', () => {
  const run = (...flags) => cli(scratchFolder(filesOf(plain)), '-o', scratchFolder(), ...flags);
  expect(run('--precision', 'int8', '--max-error', '0.05').stderr).toMatch(/Measured error: 0\.0\d/);
  for (const flags of [
    '--precision=int4',
    '--max-error=0.1',
    '--precision=f16 --max-error=',
    '--precision=f16 --graph-only',
  ]) {
    expect(run(...flags.split(' ')).status).toBe(2);
  }
});

test("the runtime's own loader throws on packed weights, and names the loader", async () => {
  const runtime = await openRuntime();
  try {
    const { outputs, errors } = await runtime.run((await optimize(plain, { precision: 'f16' })).files, sample);
    expect(outputs).toEqual([]);
    expect(errors).toEqual([expect.stringContaining('paddlejs-opt/loader')]);
  } finally {
    await runtime.close();
  }
});
