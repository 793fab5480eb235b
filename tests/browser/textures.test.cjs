// How many textures a model takes, and how many one shader reads.
const { check, inspect, optimize } = require('../../dist/node.cjs');
const { ModelBuilder, modelOf } = require('../support/index.cjs');
const { rewritesOf } = require('../support/optimized.cjs');
const { openRuntime } = require('../support/runtime.cjs');
const { runsRight } = require('../support/trials.cjs');

let runtime;
beforeAll(async () => (runtime = await openRuntime()));
afterAll(() => runtime.close());

const inputShape = [1, 3, 6, 8];
const texturesOf = ({ vars }) =>
  new Set(Object.values(vars).flatMap(({ name, persistable }) => (persistable || name === 'image' ? [] : name)));

describe('tensors whose lives do not overlap', () => {
  const chain = (b, x, length) => (length === 0 ? x : chain(b, b.conv(x, 4, 4, length % 2 ? 1 : 3), length - 1));
  // The runtime runs the second branch before the first, against the order of the file.
  const input = modelOf((b, x) => {
    const branches = [chain(b, x, 3), chain(b, x, 4)];
    return chain(b, b.op('elementwise_mul', { X: branches[0], Y: branches[1] }), 2);
  });

  test('share a texture, and the report counts it once', async () => {
    const [shared, plain] = [await optimize(input), await optimize(input, { disable: ['share-textures'] })];
    expect([texturesOf(plain.model).size, texturesOf(shared.model).size]).toEqual([11, 4]);
    expect(rewritesOf(shared.report, 'share-textures')).toBe(7);
    expect(shared.report.after.gpuBytes).toBe(4 * 4 * 6 * 8 * 16);
    expect((await inspect({ files: shared.files })).gpuBytes).toBe(shared.report.after.gpuBytes);
    expect((await optimize({ files: shared.files }, { disable: ['share-textures'] })).files).toEqual(plain.files);
  });

  test.each([{}, { webgl_pack_channel: true }, { webgl_pack_output: true }])(
    'keep the answer under %j',
    async (env) => {
      const flagged = { run: (files, sample) => runtime.run(files, sample, { env }) };
      expect(await runsRight(flagged, { input, inputShape })).toBeUndefined();
    },
  );

  test('keep the answer where webgl_pack_channel changes the order of the ops', async () => {
    // Both packed convolutions then run before the branch that lies between them, and not one on each side of it.
    const forked = modelOf((b, x) => {
      const branches = [1, 3, 1].map((size) => b.conv(b.conv(b.conv(x, 4, 4, size), 4, 4, size), 4, 4));
      return b.op('concat', { X: branches }, { axis: 1 });
    });
    const flagged = { run: (files, sample) => runtime.run(files, sample, { env: { webgl_pack_channel: true } }) };
    expect(rewritesOf((await optimize(forked)).report, 'share-textures')).toBeGreaterThan(0);
    expect(await runsRight(flagged, { input: forked, inputShape })).toBeUndefined();
  });

  test.each([
    ['is still needed', (results) => [results[0], results[1]], /while both are needed/],
    ['has another shape', (results) => [results[0], results.at(-1)], /shapes differ/],
  ])('check finds a shared texture that %s', async (_, choose, message) => {
    const source = modelOf((b, x) => b.conv(chain(b, x, 2), 4, 2));
    const { model, files } = await optimize(source, { disable: ['share-textures'] });
    const [first, second] = choose([...texturesOf(model)]);
    model.vars[second].name = first;
    const { diagnostics } = await check({ model, weights: [files['chunk_1.dat']] });
    expect(diagnostics).toMatchObject([
      { id: 'runtime-wrong', message: expect.stringMatching(message), fixable: true },
    ]);
  });
});

test.each([
  ['small', Array.from({ length: 20 }, () => 5)],
  ['that add up to a large prime', [600, 600, 600, 600, 600, 600, 600, 1, 9, 9]],
])('a shader joins at most the 8 outputs that WebGL 1 promises: %s', async (_, lengths) => {
  const shape = [1, 1, 1, 640];
  const b = new ModelBuilder(shape);
  const part = (length, i) =>
    b.op('slice', { Input: b.input }, { axes: [3], starts: [i], ends: [i + length] }, [1, 1, 1, length]);
  const input = b.finish(...lengths.map(part));
  const { model } = await optimize(input);
  expect(Math.max(...model.ops.map(({ inputs }) => Object.values(inputs).flat().length))).toBeLessThanOrEqual(8);
  expect(await runsRight(runtime, { input, inputShape: shape })).toBeUndefined();
});
