// --input-value makes an input a constant.
const { evaluate, optimize } = require('../../dist/node.cjs');
const { errorsOf } = require('../support/index.cjs');
const { pdmodelFiles } = require('../support/paddle-pdmodel.cjs');

const modelWith = (factor) => ({
  files: pdmodelFiles({
    inputs: { x: { dtype: 'float32', shape: [-1, 2] }, factor },
    ops: [
      ['cast', { X: 'factor' }, 'real', { out_dtype: 5 }],
      ['elementwise_mul', { X: 'x', Y: 'real' }, 'y'],
    ],
    outputs: ['y'],
  }),
});
const PAIR = { dtype: 'float32', shape: [-1, 2] };
const sample = Float32Array.of(1, 10);

test.each(['paddlejs', 'onnx'])('the input folds away for %s', async (format) => {
  const { report } = await optimize(modelWith(PAIR), { format, inputValues: { factor: [2, 3] } });
  expect(report.after.inputs).toHaveLength(1);
  expect(report.after.ops).toBe(1);
});

test.each([
  ['a list settles the open size', PAIR, [2, 3], [2, 30]],
  ['one value fills a fixed shape', { dtype: 'float32', shape: [1, 2] }, [4], [4, 40]],
  ['integers stay integers', { dtype: 'int32', shape: [-1, 2] }, [5, 6], [5, 60]],
])('%s', async (_, factor, values, expected) => {
  const { outputs } = await evaluate(modelWith(factor), { inputValues: { factor: values }, sample });
  expect([...outputs[0].data]).toEqual(expected);
});

test.each([
  ['too many values', PAIR, { factor: [1, 2, 3] }, /3 values do not fill/],
  ['too few values', PAIR, { factor: [1] }, /1 values do not fill/],
  ['a fraction for integers', { dtype: 'int32', shape: [1, 2] }, { factor: [1, 1.5] }, /cannot hold 1.5/],
  ['a name that is no input', PAIR, { scale: [1, 1] }, /"scale"/],
])('%s are refused', async (_, factor, inputValues, message) => {
  const errors = await errorsOf(optimize(modelWith(factor), { inputValues }));
  expect(errors).toMatchObject([{ id: 'wrong-input-value', message: expect.stringMatching(message) }]);
});
