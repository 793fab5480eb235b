// The ways by which a misread op would become a wrong answer with no error.
const { evaluate, optimize } = require('../../dist/node.cjs');
const { errorsOf } = require('../support/index.cjs');
const { exportOnnx } = require('../support/onnx-runtime.cjs');
const { pdmodelFiles } = require('../support/paddle-pdmodel.cjs');
const { randomTensor } = require('../support/paddle-weights.cjs');

const floats = (...shape) => ({ dtype: 'float32', shape });
const modelOf = (op, rest) => ({
  files: pdmodelFiles({ inputs: { x: floats(1, 2, 4, 4) }, ops: [op], outputs: ['y'], ...rest }),
});
const idsOf = ({ report }) => report.diagnostics.map(({ id }) => id);

describe('an attribute', () => {
  test.each([
    ['relu', 'use_magic'],
    ['relu', 'my_threshold'],
    ['relu', 'force_zero'],
    ['relu', 'momentum'],
    ['relu', 'data_format'],
    ['log2', 'Scale_in'],
    ['flip', 'op_shift'],
  ])('that %s does not declare is named, though it is called %s', async (type, name) => {
    const { report } = await exportOnnx(modelOf([type, { X: 'x' }, 'y', { [name]: 1 }]));
    expect(report.diagnostics).toContainEqual(
      expect.objectContaining({ id: 'unknown-attribute', severity: 'warning', message: expect.stringContaining(name) }),
    );
  });

  test('that is not declared is refused only in a file from a newer Paddle than the oracle has checked', async () => {
    const writtenBy = (version) => modelOf(['relu', { X: 'x' }, 'y', { use_magic: 1 }], { version });
    expect(idsOf(await exportOnnx(writtenBy(3_003_001)))).toEqual(['unknown-attribute']);
    for (const call of [optimize, exportOnnx, evaluate]) {
      expect(await errorsOf(call(writtenBy(3_004_000)))).toMatchObject([{ id: 'unknown-attribute', op: 'relu' }]);
    }
  });

  test('that is NaN is refused', async () => {
    expect(await errorsOf(optimize(modelOf(['leaky_relu', { X: 'x' }, 'y', { alpha: NaN }])))).toMatchObject([
      { id: 'invalid-attribute', message: expect.stringContaining('alpha is NaN') },
    ]);
  });

  test("that is Paddle's bookkeeping, or a calibration of one of the op's tensors, is not", async () => {
    const attrs = { op_role: 0, use_mkldnn: true, out_threshold: 2.5, X0_threshold: 1.5, Out0_threshold: 1.5 };
    expect(idsOf(await exportOnnx(modelOf(['relu', { X: 'x' }, 'y', attrs])))).toEqual([]);
  });

  test('that is harmless only while it is off is refused when it is on', async () => {
    const product = (shape) => modelOf(['matmul_v2', { X: 'x', Y: 'x' }, 'y', { fused_reshape_Out: shape }]);
    expect(idsOf(await exportOnnx(product([])))).toEqual([]);
    expect(await errorsOf(exportOnnx(product([0, 32])))).toMatchObject([{ id: 'invalid-op', op: 'matmul_v2' }]);
  });
});

test.each(['relu', 'flip', 'log2'])('an input that %s does not have is refused', async (type) => {
  for (const slot of ['Seed', 'RoisNum', 'MomentumTensor']) {
    expect(await errorsOf(exportOnnx(modelOf([type, { X: 'x', [slot]: 'x' }, 'y'])))).toMatchObject([
      { id: 'invalid-op' },
    ]);
  }
});

describe('a recorded shape', () => {
  const pooled = (input, recorded) =>
    modelOf(['pool2d', { X: 'x' }, 'y', { ksize: [2, 2], strides: [2, 2] }], {
      inputs: { x: floats(...input) },
      types: { y: floats(...recorded) },
    });

  test.each([
    [[1, 2, 4, 4], [1, 2, 3, 2], undefined],
    [[1, 2, 4, 4], [1, 2, 2], undefined],
    [[-1, 2, 4, 4], [-1, 2, 2, 3], undefined],
    [
      [-1, 2, -1, -1],
      [-1, 5, -1, -1],
      [1, 2, 4, 4],
    ],
  ])('stops the run where the input is %j and the result is recorded as %j', async (input, recorded, inputShape) => {
    for (const format of ['paddlejs', 'onnx']) {
      const errors = await errorsOf(optimize(pooled(input, recorded), { format, inputShape }));
      expect(errors).toMatchObject([{ id: 'shape-mismatch', op: 'pool2d', tensor: 'y' }]);
    }
  });

  test.each([
    ['is for another size', [1, 2, 4, 4], [1, 2, 2, 2]],
    ['was computed from an open size', [-1, 2, -1, -1], [-1, 2, 0, 1]],
  ])('that %s is no contradiction', async (_, input, recorded) => {
    const { outputs } = await evaluate(pooled(input, recorded), { inputShape: [1, 2, 8, 6] });
    expect(outputs[0].shape).toEqual([1, 2, 4, 3]);
  });
});

test("a detector's counts are an output in ONNX, and Paddle.js says that it leaves them out", async () => {
  const results = { Out: 'y', NmsRoisNum: 'count' };
  const model = modelOf(['multiclass_nms3', { BBoxes: 'boxes', Scores: 'x' }, results, { background_label: -1 }], {
    inputs: { x: floats(1, 2, 5) },
    weights: { boxes: randomTensor([1, 5, 4], 1) },
    outputs: ['y', 'count'],
  });
  expect((await exportOnnx(model)).report.after.outputs.map(({ name }) => name)).toEqual(['y', 'count']);
  expect((await optimize(model)).report.diagnostics).toContainEqual(
    expect.objectContaining({ id: 'output-dropped', severity: 'warning', tensor: 'count' }),
  );
});

test("oneDNN's fused sum and activation are computed", async () => {
  const attrs = { fuse_residual_connection: true, fuse_activation: 'leaky_relu', fuse_alpha: 0.5 };
  const model = modelOf(['conv2d', { Input: 'x', Filter: 'w', Bias: 'b', ResidualData: 'x' }, { Output: 'y' }, attrs], {
    inputs: { x: floats(1, 1, 1, 2) },
    weights: { w: { ...floats(1, 1, 1, 1), data: Float32Array.of(2) }, b: { ...floats(1), data: Float32Array.of(1) } },
  });
  const { outputs } = await evaluate(model, { sample: Float32Array.of(1, -1) });
  expect([...outputs[0].data]).toEqual([4, -1]);
});
