// Each PIR op must answer as its twin in a .pdmodel does.
const { evaluate, inspect } = require('../../dist/node.cjs');
const { pdmodelFiles } = require('../support/paddle-pdmodel.cjs');
const { Pir } = require('../support/paddle-pir.cjs');
const { INPUT, TWINS, pirFiles, twinFiles } = require('../support/paddle-twins.cjs');
const { randomTensor } = require('../support/paddle-weights.cjs');

const outputsOf = async (files) =>
  (await evaluate({ files })).outputs.map(({ dtype, shape, data }) => ({ dtype, shape, data }));

test.each(TWINS.map((row) => [row[0], row]))('%s', async (_, row) => {
  const expected = await outputsOf(twinFiles(...row.slice(3)));
  expect(expected[0].data.length).toBeGreaterThan(0);
  expect(await outputsOf(pirFiles(...row))).toEqual(expected);
});

test.each([
  ['split', (pir) => [pir.ints(1, -1), pir.number(3, 'int32')], {}, 'split', { sections: [1, 5], axis: 3 }, 2],
  ['split_with_num', (pir) => [pir.number(3, 'int32')], { num: 3 }, 'split', { num: 3, axis: 3 }, 3],
  ['unbind', () => [], { axis: 1 }, 'unstack', { axis: 1 }, 4],
])('%s gives a list', async (name, otherOperands, attrs, twin, twinAttrs, count) => {
  const pir = new Pir();
  const list = pir.op(name, [pir.input('x', INPUT), ...otherOperands(pir)], attrs, Array(count).fill({}));
  const names = Array.from({ length: count }, (_, i) => `y${i}`);
  const expected = await outputsOf(twinFiles(twin, { X: 'x' }, twinAttrs, { Out: names }, names));
  expect(await outputsOf(pir.files(...pir.parts(list, count)))).toEqual(expected);
});

test('rnn_ gives its sequence and its states', async () => {
  const input = { shape: [3, 1, 2] };
  const shapes = { a_ih: [8, 2], b_hh: [8, 2], c_ih: [8], d_hh: [8], hidden: [1, 1, 2], cell: [1, 1, 2] };
  const weights = Object.fromEntries(Object.entries(shapes).map(([name, shape], i) => [name, randomTensor(shape, i)]));
  const attrs = { mode: 'LSTM', num_layers: 1, hidden_size: 2, input_size: 2, dropout_prob: 0 };
  const names = Object.keys(shapes);
  const slots = { Input: 'x', PreState: names.slice(4), WeightList: names.slice(0, 4) };
  const ops = [['rnn', slots, { Out: 'y', State: ['h', 'c'], Reserve: 'unused' }, attrs]];

  const pir = new Pir();
  const values = names.map((name) => pir.weight(name, weights[name]));
  const operands = [pir.input('x', input), values.slice(4), values.slice(0, 4), null, pir.number(0, 'uint8')];
  const [y, , states] = pir.opWithResults('rnn_', operands, attrs, [{}, {}, [{}, {}], {}]);
  expect(await outputsOf(pir.files(y, ...pir.parts(states, 2)))).toEqual(
    await outputsOf(pdmodelFiles({ inputs: { x: input }, weights, ops, outputs: ['y', 'h', 'c'] })),
  );
});

describe('on the input [-1, 2, -3, 4]', () => {
  async function run(build) {
    const pir = new Pir();
    const files = pir.files(...[build(pir, pir.input('x', { shape: [1, 4] }))].flat());
    const { outputs } = await evaluate({ files }, { sample: [-1, 2, -3, 4] });
    return outputs.map(({ data }) => [...data]);
  }

  test('an op that works in place changes what later ops read', async () => {
    const outputs = await run((pir, x) => {
      const copy = pir.op('assign', [x]);
      const before = pir.op('abs', [copy]);
      pir.op('relu_', [copy]);
      return [before, pir.op('abs', [copy])];
    });
    expect(outputs).toEqual([
      [1, 2, 3, 4],
      [0, 2, 0, 4],
    ]);
  });

  test('batch_norm needs no scale and no bias', async () => {
    const constant = (pir, name, value) => pir.weight(name, { shape: [4], data: Array(4).fill(value) });
    const build = (pir, x) =>
      pir.op('batch_norm', [x, constant(pir, 'mean', 1), constant(pir, 'variance', 4), null, null], { epsilon: 0 });
    expect(await run(build)).toEqual([[-1, 0.5, -2, 1.5]]);
  });

  test('bitwise ops on masks are logical ones', async () => {
    const mask = { shape: [1, 4], dtype: 'bool' };
    const build = (pir, x) => {
      const [low, high] = [-2, 3].map((bound) => pir.op('greater_than', [x, pir.number(bound)], {}, mask));
      return pir.op('bitwise_and', [low, pir.op('bitwise_not', [high], {}, mask)], {}, mask);
    };
    expect(await run(build)).toEqual([[1, 1, 0, 0]]);
  });

  test('an operand that stands for an attribute may depend on the values', async () => {
    const build = (pir, x) => pir.op('scale', [x, pir.op('max', [x, pir.ints()], { keepdim: false })]);
    expect(await run(build)).toEqual([[-4, 8, -12, 16]]);
  });

  test('one value can be several outputs, and so can the input', async () => {
    expect(await run((pir, x) => [x, x])).toEqual(Array(2).fill([-1, 2, -3, 4]));
  });
});

test('an op is not taken for the one that has its name in a .pdmodel or in another dialect', async () => {
  const pir = new Pir();
  const files = pir.files(pir.op('-1.relu', [pir.op('mul', [pir.input('x', INPUT)], {}, INPUT)], {}, INPUT));
  expect((await inspect({ files })).opCounts).toEqual({ 'pir.mul': 1, 'pir.relu': 1 });
});

test.each([
  ['round', { decimals: 2 }, /decimals/],
  ['max_pool2d_with_index', { kernel_size: [2, 2], dilations: [2, 2] }, /dilated/],
])('%s refuses what the graph cannot express', async (name, attrs, message) => {
  await expect(outputsOf(pirFiles(name, ['x'], attrs))).rejects.toThrow(message);
});
