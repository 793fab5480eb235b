// A size that a file fixes may be changed only if the model then answers as it would have at that size.
const { evaluate, optimize } = require('../../dist/node.cjs');
const { difference, errorsOf, randomValues, readFolder } = require('../support/index.cjs');
const { fixtures } = require('../support/fixtures.cjs');
const { asInput, ints, reals, scalar, weight, xToY } = require('../support/onnx-model.cjs');
const { runOnnx } = require('../support/onnx-runtime.cjs');
const { pdmodelFiles } = require('../support/paddle-pdmodel.cjs');

const OPEN = [1, 3, 'H', 'W'];
const REFUSAL = [{ id: 'cannot-change-input-shape' }];
const conv = (from, to, attrs = { pads: [1, 1, 1, 1] }) => ['Conv', [from, weight(3, 3, 3, 3)], to, attrs];
const sizeOf = (tensor, axis, name) => [
  ['Shape', tensor, `${name}.all`],
  ['Gather', [`${name}.all`, ints(axis)], name],
];

/** ONNX Runtime says what the nodes mean at that size. */
async function expectAnswerOf(nodes, shape, files) {
  const data = randomValues(shape);
  const [[expected]] = (await runOnnx(xToY(shape, nodes), [[{ shape, data }]])).runs;
  const [actual] = (await evaluate({ files }, { sample: data })).outputs;
  expect(actual.shape).toEqual(expected.shape);
  expect(difference(expected.data, actual.data)).toBeLessThan(1e-5);
}

describe.each(['onnx', 'paddlejs'])('our own %s output', (format) => {
  const resized = async (nodes, from, to) => {
    const { files } = await optimize(asInput(xToY(OPEN, nodes)), { format, inputShape: from });
    return optimize({ files }, { format, inputShape: to, verify: true });
  };

  test.each([
    ['convolutions', [conv('x', 'a', { strides: [2, 2], pads: [1, 1, 1, 1] }), ['Relu', 'a', 'b'], conv('b', 'y')]],
    ['a gate from a global pool', [conv('x', 'a'), ['GlobalAveragePool', 'a', 'g'], ['Mul', ['a', 'g'], 'y']]],
    ['a pool', [conv('x', 'a'), ['MaxPool', 'a', 'y', { kernel_shape: [2, 2], strides: [2, 2] }]]],
    ['a resize by 2', [conv('x', 'a'), ['Resize', ['a', '', reals(1, 1, 2, 2)], 'y']]],
  ])('follows a new size if it has only %s', async (_, nodes) => {
    const { files } = await resized(nodes, [1, 3, 9, 9], [1, 3, 16, 12]);
    await expectAnswerOf(nodes, [1, 3, 16, 12], files);
  });

  test.each([
    ['SAME padding', [conv('x', 'y', { strides: [2, 2], auto_pad: 'SAME_UPPER' })]],
    ['a pool that rounds up', [['MaxPool', 'x', 'y', { kernel_shape: [3, 3], strides: [2, 2], ceil_mode: 1 }]]],
    ['a division by the width', [...sizeOf('x', 3, 'w'), ['Cast', 'w', 'f', { to: 1 }], ['Div', ['x', 'f'], 'y']]],
    ['a resize to a fixed size', [['Resize', ['x', '', '', ints(1, 3, 18, 18)], 'y']]],
  ])('is refused another size once %s has been folded', async (_, nodes) => {
    expect(await errorsOf(resized(nodes, [1, 3, 9, 9], [1, 3, 16, 16]))).toMatchObject(REFUSAL);
  });

  test('takes the size that it already has', async () => {
    const nodes = [conv('x', 'y', { strides: [2, 2], auto_pad: 'SAME_UPPER' })];
    await expectAnswerOf(nodes, [1, 3, 9, 9], (await resized(nodes, [1, 3, 9, 9], [1, 3, 9, 9])).files);
  });
});

test.each(['f32', 'onnx'])('a stored %s model that does not say what was folded keeps its size', async (name) => {
  const files = readFolder(`${fixtures}/0.1/${name}`);
  expect(await errorsOf(optimize({ files }, { inputShape: [1, 3, 32, 32] }))).toMatchObject(REFUSAL);
});

describe.each(['onnx', 'paddlejs'])("another tool's file, written as %s,", (format) => {
  const resized = (nodes, inputShape) => optimize(asInput(xToY([1, 3, 4, 6], nodes)), { format, inputShape });

  test.each([
    ['a nearest resize', [['Resize', ['x', '', '', ints(1, 3, 8, 12)], 'y']]],
    ['a linear resize', [['Resize', ['x', '', '', ints(1, 3, 8, 8)], 'y', { mode: 'linear' }]]],
    ['a resize to the same size', [conv('x', 'a'), ['Resize', ['a', '', '', ints(1, 3, 4, 6)], 'y']]],
    ['a reshape', [['Reshape', ['x', ints(1, 3, 4, -1)], 'y']]],
    ['a crop', [['Slice', ['x', ints(0), ints(4), ints(2)], 'y']]],
    ['a pool over the whole picture', [['AveragePool', 'x', 'y', { kernel_shape: [4, 6] }]]],
  ])('is refused a size that the constants of %s do not follow', async (_, nodes) => {
    expect(await errorsOf(resized(nodes, [1, 3, 16, 12]))).toMatchObject(REFUSAL);
  });

  test('is refused a size at which a table for each position only seems to fit', async () => {
    const nodes = [
      ['Reshape', ['x', ints(1, 3, -1)], 'flat'],
      ['Add', ['flat', weight(1, 3, 24)], 'y'],
    ];
    expect(await errorsOf(resized(nodes, [1, 3, 6, 4]))).toMatchObject(REFUSAL);
  });

  test('is refused a batch that a reshape would join', async () => {
    expect(await errorsOf(resized([['Reshape', ['x', ints(1, -1)], 'y']], [2, 3, 4, 6]))).toMatchObject(REFUSAL);
  });

  test.each([
    ['SAME padding', [conv('x', 'y', { strides: [2, 2], auto_pad: 'SAME_UPPER' })]],
    ['a reshape that flattens the picture', [['Reshape', ['x', ints(1, 3, -1)], 'y']]],
    ['a resize by a factor', [['Resize', ['x', '', reals(1, 1, 0.5, 2)], 'y', { mode: 'linear' }]]],
    ['a slice of the first row', [['Slice', ['x', ints(0), ints(1), ints(2)], 'y']]],
    [
      'a resize to a size that it computes',
      [
        ['Shape', 'x', 's'],
        ['Mul', ['s', ints(1, 1, 2, 2)], 't'],
        ['Resize', ['x', '', '', 't'], 'y'],
      ],
    ],
    [
      'a reshape to a size that it computes',
      [
        ...sizeOf('x', 2, 'h'),
        ['Div', ['h', scalar(2, 'int64')], 'half'],
        ['Concat', [ints(3), 'half', ints(2, -1)], 's', { axis: 0 }],
        ['Reshape', ['x', 's'], 'y'],
      ],
    ],
  ])('follows a new size with %s', async (_, nodes) => {
    await expectAnswerOf(nodes, [1, 3, 16, 9], (await resized(nodes, [1, 3, 16, 9])).files);
  });
});

test('a Paddle model that was exported for one size is refused another if a resize has it as a constant', async () => {
  const modelFor = (...shape) => ({
    files: pdmodelFiles({
      inputs: { x: { dtype: 'float32', shape } },
      ops: [['bilinear_interp_v2', { X: 'x' }, 'y', { out_h: 8, out_w: 8 }]],
      outputs: ['y'],
    }),
  });
  const inputShape = [1, 3, 16, 12];
  expect(await errorsOf(optimize(modelFor(1, 3, 4, 4), { inputShape }))).toMatchObject(REFUSAL);
  expect((await optimize(modelFor(1, 3, -1, -1), { inputShape })).report.after.outputs[0].shape).toEqual([1, 3, 8, 8]);
});
