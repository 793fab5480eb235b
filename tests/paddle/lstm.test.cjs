// The tanh in the runtime's LSTM ops is NaN above 44, which both a gate and the cell of a long sequence can pass.
const { evaluate, optimize } = require('../../dist/node.cjs');
const { TOLERANCE, difference } = require('../support/index.cjs');
const { pdmodelFiles } = require('../support/paddle-pdmodel.cjs');
const { randomTensor } = require('../support/paddle-weights.cjs');
const { openRuntime } = require('../support/runtime.cjs');

let runtime;
beforeAll(async () => (runtime = await openRuntime()));
afterAll(() => runtime.close());

function lstmFiles(steps, bias, directions) {
  const weights = {
    input: randomTensor([8, 2], 1),
    recurrent: randomTensor([8, 2], 2),
    // Two units for each of the gates input, forget, cell and output.
    bias: { shape: [8], data: [bias, 0, bias, 0, bias, 0, 0, 0] },
  };
  const matrices = ['input', 'recurrent', 'recurrent', 'input'].slice(0, 2 * directions);
  const slots = {
    Input: 'sequence',
    PreState: ['zero', 'zero'],
    WeightList: [...matrices, ...matrices.map(() => 'bias')],
  };
  return pdmodelFiles({
    inputs: { x: { shape: [1, 1, steps, 2] } },
    weights,
    ops: [
      ['reshape2', { X: 'x' }, 'sequence', { shape: [steps, 1, 2] }],
      ['fill_constant', {}, 'zero', { shape: [directions, 1, 2], value: 0 }],
      ['rnn', slots, 'y', { mode: 'LSTM', hidden_size: 2, is_bidirec: directions === 2 }],
    ],
    outputs: ['y'],
  });
}

test('a second direction adds no ops to a step', async () => {
  const opsOf = async (steps, directions) =>
    (await optimize({ files: lstmFiles(steps, 0, directions) })).report.after.ops;
  expect((await opsOf(80, 2)) - (await opsOf(20, 2))).toBe((await opsOf(80, 1)) - (await opsOf(20, 1)));
  // Each takes four, and three of them one more to be joined.
  expect((await opsOf(80, 2)) - (await opsOf(50, 2))).toBe(30 * 4 + 10);
});

test.each([
  ['large gates', 3, 60, 1],
  ['a cell that keeps growing in both directions', 48, 12, 2],
])('an LSTM with %s agrees in the runtime', async (_, steps, bias, directions) => {
  const files = lstmFiles(steps, bias, directions);
  const sample = randomTensor([steps, 2], 3).data;
  const [expected] = (await evaluate({ files }, { sample })).outputs;
  const { outputs, errors } = await runtime.run((await optimize({ files })).files, sample);
  expect(errors).toEqual([]);
  expect(difference(expected.data, outputs[0])).toBeLessThanOrEqual(TOLERANCE);
});
