// Narrower weights in ONNX output, as ONNX Runtime Web computes with them.
const { evaluate, inspect } = require('../../dist/node.cjs');
const { difference } = require('../support/compare.cjs');
const { programModel } = require('../support/onnx-cases.cjs');
const { asInput, weight, xToY } = require('../support/onnx-model.cjs');
const { exportOnnx, runOnnx } = require('../support/onnx-runtime.cjs');
const { randomTensor } = require('../support/paddle-weights.cjs');

const SHAPE = [1, 32, 6, 6];
const sample = randomTensor(SHAPE, 1);
const SOURCES = {
  ONNX: asInput(
    xToY(
      SHAPE,
      [
        ['Conv', ['x', weight(64, 32, 3, 3), weight(64)], 'sums'],
        ['Relu', 'sums', 'positive'],
        ['Flatten', 'positive', 'row'],
        ['MatMul', ['row', weight(1024, 40)], 'y'],
      ],
      { opset: 11 },
    ),
  ),
  Paddle: programModel(SHAPE, (p, Input) => p.op('conv2d', { Input, Filter: p.weight([128, 32, 3, 3]) })),
};
const answerOf = async (model) => (await runOnnx(model, [[sample]])).runs[0][0];

describe.each(Object.entries(SOURCES))('from %s', (_, source) => {
  test.each([
    ['f16', 0.52],
    ['int8', 0.3],
  ])('%s takes %d of the size, and errs by what the report says', async (precision, share) => {
    const options = { precision, sample: sample.data, maxError: 0.02 };
    const whole = await exportOnnx(source);
    const { model, report } = await exportOnnx(source, options);
    expect(model.length).toBeLessThan(share * whole.model.length);
    const { opCounts, bytes } = await inspect(asInput(model));
    expect(report.after).toMatchObject({ opCounts, bytes });

    const [expected, actual] = [await answerOf(whole.model), await answerOf(model)];
    expect(actual.dtype).toBe('float32');
    expect(report.precision.error).toBeGreaterThan(0);
    // With layers in int8 the report has the error of that arithmetic, to which tests/engine holds it.
    const inFloats = difference(expected.data, actual.data);
    if (precision === 'int8') expect(inFloats).toBeLessThan(report.precision.error + 5e-6);
    else expect(inFloats).toBeCloseTo(report.precision.error, 5);
    const { outputs } = await evaluate(asInput(model), { sample: sample.data });
    expect(difference(actual.data, outputs[0].data)).toBeLessThan(1e-5);
    for (const again of [options, {}])
      expect(Buffer.compare((await exportOnnx(asInput(model), again)).model, model)).toBe(0);
  });
});

test('maxError keeps weights wider', async () => {
  const { report } = await exportOnnx(SOURCES.ONNX, { precision: 'int8', sample: sample.data, maxError: 0.001 });
  expect(report.precision.error).toBeLessThanOrEqual(0.001);
  expect(report.precision.tensors.f16).toBeGreaterThan(0);
});

test('a file of half floats can still become int8', async () => {
  const halves = await exportOnnx(SOURCES.ONNX, { precision: 'f16' });
  const { model } = await exportOnnx(asInput(halves.model), { precision: 'int8' });
  expect(model.length).toBeLessThan(0.6 * halves.model.length);
  expect(difference((await answerOf(halves.model)).data, (await answerOf(model)).data)).toBeLessThan(0.05);
});
