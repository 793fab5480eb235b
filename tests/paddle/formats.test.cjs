// The three ways to store a Paddle model, and what may differ within them.
const { check, evaluate, inspect, optimize } = require('../../dist/node.cjs');
const { LAYOUTS, SAMPLE, expectAnswer } = require('../support/paddle-affine.cjs');
const { pdmodel, pdmodelFiles } = require('../support/paddle-pdmodel.cjs');
const { Pir } = require('../support/paddle-pir.cjs');
const { combinedFile } = require('../support/paddle-weights.cjs');

const renamed = (files, rename) =>
  Object.fromEntries(Object.entries(files).map(([name, bytes], i) => [rename(name, i), bytes]));

describe.each([
  ['pdmodel', 'pdmodel'],
  ['separate', 'pdmodel'],
  ['pir', 'pir'],
])('%s', (layout, format) => {
  const files = LAYOUTS[layout];
  const graphAlone = Object.fromEntries(Object.entries(files).slice(0, 1));

  test('is read', () => expectAnswer({ files }));

  test('is found in a folder, among other files', () =>
    expectAnswer({
      files: {
        ...renamed(files, (name) => `model_infer/${name}`),
        ...renamed(graphAlone, (name) => `__MACOSX/model_infer/._${name}`),
        'model_infer/labels.json': '["cat"]',
        'model_infer/inference.pdiparams.info': Buffer.from([0x80, 2, 0x7d]),
        'model_infer.zip': 'PK\x03\x04',
      },
    }));

  test('converts to a Paddle.js model with the same answer', async () => {
    const result = await optimize({ files }, { verify: true });
    expect(result.report.before.format).toBe(format);
    expect(result.model.feedShape).toEqual({ fc: 2, fh: 1, fw: 2 });
    expect(result.model.ops[0].outputs.Out).toEqual(['image']);
    await expectAnswer({ files: result.files });
  });

  test('is inspected and checked, with or without weights', async () => {
    for (const given of [files, graphAlone]) {
      expect(await inspect({ files: given })).toMatchObject({
        format,
        opCounts: { elementwise_mul: 1, elementwise_add: 1 },
        weightBytes: 16,
        inputs: [{ name: 'x', dtype: 'float32', shape: [-1, 2, 1, 2] }],
      });
      expect(await check({ files: given })).toMatchObject({ ok: true, diagnostics: [{ id: 'needs-conversion' }] });
    }
  });

  test("leaves the caller's bytes alone", async () => {
    const before = Object.values(files).map((bytes) => bytes.toString('hex'));
    await evaluate({ files }, { sample: SAMPLE });
    expect(Object.values(files).map((bytes) => bytes.toString('hex'))).toEqual(before);
  });
});

test.each([
  ['pdmodel', '__model__', '__params__'],
  ['pdmodel', '__model__', 'params'],
  ['pdmodel', 'model', 'params'],
  ['pdmodel', 'net.bin', 'weights.bin'],
  ['pdmodel', 'model.json', 'model.pdparams'],
  ['pir', 'model.json', 'model.pdiparams'],
  ['pir', 'inference.pdmodel', 'inference.pdiparams'],
  ['pir', 'graph', 'weights'],
])('%s is known by its content as %s and %s', (layout, ...names) =>
  expectAnswer({ files: renamed(LAYOUTS[layout], (_, i) => names[i]) }),
);

test('one export in both formats is one model', () => expectAnswer({ files: { ...LAYOUTS.pdmodel, ...LAYOUTS.pir } }));

test('a parsed PIR file goes where a parsed model.json does', () => {
  const [json, weights] = Object.values(LAYOUTS.pir);
  return expectAnswer({ model: JSON.parse(json), weights: [weights] });
});

describe.each([
  ['bool', [1, 0], [1, 0]],
  ['int8', [-128, 5], [-128, 5]],
  ['uint8', [255, 5], [255, 5]],
  ['int16', [-300, 5], [-300, 5]],
  ['int32', [-70000, 5], [-70000, 5]],
  ['int64', [-(2 ** 40), 5], [-(2 ** 40), 5]],
  ['float64', [0.1, 5], [0.1, 5]],
  ['float16', [0xc100, 0x0001, 0x7c00], [-2.5, 2 ** -24, Infinity]],
  ['bfloat16', [0xc020, 0x3f80], [-2.5, 1]],
])('%s', (dtype, data, expected) => {
  const weight = { shape: [data.length], dtype, data };
  const x = { shape: [1] };
  const pir = new Pir();
  pir.input('x', x);
  test.each([
    ['pdmodel', pdmodelFiles({ inputs: { x }, weights: { w: weight }, ops: [], outputs: ['w'] })],
    ['pir', pir.files(pir.weight('w', weight))],
  ])('weights are read from %s', async (_, files) => {
    expect([...(await evaluate({ files })).outputs[0].data]).toEqual(expected);
  });
});

describe('a .pdmodel', () => {
  const inputs = { x: { shape: [1, 4] } };
  async function run(model, options) {
    const files = pdmodelFiles({ inputs, outputs: ['y'], ...model });
    const { outputs } = await evaluate({ files }, { sample: [-1, 2, -3, 4], ...options });
    return outputs.map(({ name, shape, data }) => ({ name, shape, data: [...data] }));
  }

  test.each([[[]], [[1]]])('has single values of the shape %j, as its version of Paddle did', async (shape) => {
    const ops = [
      ['reduce_sum', { X: 'x' }, 'sum', { reduce_all: true }],
      ['elementwise_mul', { X: 'sum', Y: 'w' }, 'y'],
    ];
    const model = { ops, weights: { w: { shape, data: [3] } }, types: { sum: { shape } } };
    expect(await run(model)).toEqual([{ name: 'y', shape, data: [6] }]);
  });

  test('may compute attributes', async () => {
    const ops = [
      ['fill_constant', {}, 'one', { shape: [1], value: 1, dtype: 3 }],
      ['unsqueeze2', { X: 'x' }, 'wide', { axes: { tensors: ['one'] } }],
      ['reduce_max', { X: 'wide' }, 'y', { dim: { tensor: 'one' } }],
    ];
    expect(await run({ ops })).toEqual([{ name: 'y', shape: [1, 4], data: [-1, 2, -3, 4] }]);
  });

  test('may work in place, and orders its outputs by column', async () => {
    const ops = [
      ['scale', { X: 'x' }, 'y', { scale: 2 }],
      ['abs', { X: 'y' }, 'z'],
      ['relu', { X: 'y' }, 'y'],
    ];
    expect(await run({ ops, outputs: ['z', 'y'] })).toMatchObject([
      { name: 'z', data: [2, 4, 6, 8] },
      { name: 'y', data: [0, 4, 0, 8] },
    ]);
  });

  test('gives range the type of its result', async () => {
    const weights = Object.fromEntries([1, 2, 7].map((n) => [`n${n}`, { shape: [1], dtype: 'int64', data: [n] }]));
    const ops = [['range', { Start: 'n1', End: 'n7', Step: 'n2' }, 'y']];
    const files = pdmodelFiles({ inputs, weights, ops, types: { y: { shape: [-1], dtype: 'int64' } }, outputs: ['y'] });
    expect((await evaluate({ files })).outputs).toMatchObject([{ dtype: 'int64', data: Float64Array.of(1, 3, 5) }]);
  });

  test('may have weights that were saved as half floats', async () => {
    const weights = { w: { shape: [1] } };
    const files = {
      'm.pdmodel': pdmodel({ inputs, weights, ops: [], outputs: ['w'] }),
      'm.pdiparams': combinedFile({ w: { shape: [1], dtype: 'float16', data: [0x3e00] } }),
    };
    expect([...(await evaluate({ files })).outputs[0].data]).toEqual([1.5]);
  });

  test.each([-1, 32])('keeps an unknown op, with its recorded batch of %i as the one in use', async (batch) => {
    const files = pdmodelFiles({
      inputs: { x: { shape: [batch, 3, 4, 4] } },
      ops: [['gap', { X: 'x' }, 'y', { mode: 'fast', op_namescope: '/' }]],
      types: { y: { shape: [batch, 3, 1, 1] } },
      outputs: ['y'],
    });
    await expect(optimize({ files })).rejects.toThrow(/gap/);
    const { model } = await optimize({ files }, { allowOp: ['gap'], inputShape: [1, 3, 4, 4] });
    const [, gap] = model.ops;
    expect([gap.type, gap.attrs]).toEqual(['gap', { mode: 'fast' }]);
    expect(model.vars[gap.outputs.Out[0]].shape).toEqual([1, 3, 1, 1]);
  });

  test("keeps the output that counts a detector's rows", async () => {
    const files = pdmodelFiles({
      inputs: { boxes: { shape: [1, 4, 4] } },
      ops: [
        ['multiclass_nms3', { BBoxes: 'boxes', Scores: 'boxes' }, { Out: 'rows', Index: 'index', NmsRoisNum: 'n' }],
        ['scale', { X: 'n' }, 'count'],
      ],
      outputs: ['rows', 'count'],
    });
    expect(await inspect({ files })).toMatchObject({
      outputs: [{ name: 'rows' }, { name: 'count', dtype: 'int32' }],
      diagnostics: [],
    });
  });
});

describe('open sizes', () => {
  const relu = (shape) => pdmodelFiles({ inputs: { x: { shape } }, ops: [['relu', { X: 'x' }, 'y']], outputs: ['y'] });
  const files = relu([-1, 3, -1, -1]);

  test('are asked for, with the flag to type', () =>
    expect(optimize({ files })).rejects.toThrow('{ inputShape: [1, 3, H, W] }'));

  test.each([[[1, 3, 4, 6]], [{ x: [1, 3, 4, 6] }], [{ image: [1, 3, 4, 6] }]])('come from %j', async (inputShape) => {
    expect((await optimize({ files }, { inputShape })).model.feedShape).toEqual({ fc: 3, fh: 4, fw: 6 });
  });

  test('do not stop a check, which says what it assumed', async () => {
    const { ok, diagnostics } = await check({ files });
    expect(ok).toBe(true);
    expect(diagnostics[0]).toMatchObject({ id: 'input-shape-guessed', hint: expect.stringContaining('inputShape') });
  });

  test('are asked for by name where there are several inputs', () => {
    const inputs = { a: { shape: [-1, 2] }, b: { shape: [-1, 3, -1, 2] } };
    const model = { inputs, ops: [['elementwise_add', { X: 'b', Y: 'a' }, 'y']], outputs: ['y'] };
    return expect(evaluate({ files: pdmodelFiles(model) })).rejects.toThrow('{ inputShape: { "b": [1, 3, H, 2] } }');
  });
});
