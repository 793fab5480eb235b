// The tanh in the runtime's LSTM ops is NaN above 44, which both a gate and the cell of a long sequence can pass.
const { evaluate, optimize } = require('../../dist/node.cjs');
const { TOLERANCE, difference } = require('../support/index.cjs');
const { pdmodelFiles } = require('../support/paddle-pdmodel.cjs');
const { randomTensor } = require('../support/paddle-weights.cjs');
const { openRuntime } = require('../support/runtime.cjs');

let runtime;
beforeAll(async () => (runtime = await openRuntime()));
afterAll(() => runtime.close());

test.each([
  ['large gates', 3, 60],
  ['a cell that keeps growing', 48, 12],
])('an LSTM with %s agrees in the runtime', async (_, steps, bias) => {
  const weights = {
    input: randomTensor([8, 2], 1),
    recurrent: randomTensor([8, 2], 2),
    // Two units for each of the gates input, forget, cell and output.
    bias: { shape: [8], data: [bias, 0, bias, 0, bias, 0, 0, 0] },
  };
  const slots = { Input: 'sequence', PreState: ['zero', 'zero'], WeightList: ['input', 'recurrent', 'bias', 'bias'] };
  const files = pdmodelFiles({
    inputs: { x: { shape: [1, 1, steps, 2] } },
    weights,
    ops: [
      ['reshape2', { X: 'x' }, 'sequence', { shape: [steps, 1, 2] }],
      ['fill_constant', {}, 'zero', { shape: [1, 1, 2], value: 0 }],
      ['rnn', slots, 'y', { mode: 'LSTM', hidden_size: 2 }],
    ],
    outputs: ['y'],
  });
  const sample = randomTensor([steps, 2], 3).data;
  const [expected] = (await evaluate({ files }, { sample })).outputs;
  const { outputs, errors } = await runtime.run((await optimize({ files })).files, sample);
  expect(errors).toEqual([]);
  expect(difference(expected.data, outputs[0])).toBeLessThanOrEqual(TOLERANCE);
});
