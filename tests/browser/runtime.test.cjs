// What random graphs seldom meet: the runtime's flags, its limits, and extreme values.
const { check, evaluate, optimize } = require('../../dist/node.cjs');
const { ModelBuilder, TOLERANCE, difference, modelOf, randomValues } = require('../support/index.cjs');
const { openRuntime } = require('../support/runtime.cjs');
const { runsRight } = require('../support/trials.cjs');

let runtime;
beforeAll(async () => (runtime = await openRuntime()));
afterAll(() => runtime.close());

function graphOf(inputShape, build) {
  const b = new ModelBuilder(inputShape);
  return { inputShape, input: b.finish(...[build(b, b.input)].flat()) };
}
const IMAGE = [1, 3, 6, 8];
const times = (b, x, scale) => b.op('scale', x, { scale });

test.each([
  ['large logits on a short axis', IMAGE, (b, x) => b.op('softmax', times(b, x, 300), { axis: -1 })],
  ['large logits on a long axis', [1, 1, 3, 700], (b, x) => b.op('softmax', times(b, x, 300), { axis: -1 })],
  ['large logits of two classes', [1, 2, 6, 8], (b, x) => b.op('softmax', times(b, x, 300), { axis: 1 })],
  ...['tanh', 'gelu', 'mish', 'softplus', 'swish', 'elu'].map((type) => [
    `${type} of large values`,
    IMAGE,
    (b, x) => b.op(type, times(b, x, 300)),
  ]),
  ...['softplus', 'mish'].flatMap((type) =>
    [-0.2, 0.5].map((threshold) => [`${type} above ${threshold}`, IMAGE, (b, x) => b.op(type, x, { threshold })]),
  ),
  ['log1p of zero', IMAGE, (b, x) => b.op('log1p', b.op('relu', x))],
  ['a logarithm of zero', IMAGE, (b, x) => b.op('sigmoid', b.op('log', b.op('relu', x)))],
  ['a logarithm over many magnitudes', IMAGE, (b, x) => b.op('log', b.op('exp', times(b, x, 40)))],
  ['small values inside a wide clip', IMAGE, (b, x) => b.op('clip', times(b, x, 1e-4), { min: -1e4, max: 1e4 })],
  [
    'a maximum with a mask',
    IMAGE,
    (b, x) => b.op('elementwise_max', { X: x, Y: b.weight([8], (random) => (random > 0 ? -1e9 : 0)) }),
  ],
  [
    'whole powers of negative numbers',
    IMAGE,
    (b, x) => b.op('elementwise_pow', { X: x, Y: b.weight([8], [1, 2, 3, 4, 1, 2, 3, 4]) }),
  ],
  ['a whole number too large for an integer', IMAGE, (b, x) => times(b, x, 1e12)],
  [
    'a bias longer than a texture',
    [1, 1, 2, 3],
    (b, x) => b.op('fc', { Input: x, W: b.weight([3, 4100]), Bias: b.weight([4100]) }, { in_num_col_dims: 3 }),
  ],
  [
    'a product of oversized tensors',
    [1, 1, 4100, 1],
    (b, x) => b.op('elementwise_mul', { X: x, Y: b.op('sigmoid', x) }),
  ],
  [
    'more outputs than a shader has textures',
    IMAGE,
    (b, x) => Array.from({ length: 20 }, (_, i) => b.op('scale', x, { scale: i + 2 }, IMAGE)),
  ],
  [
    'several outputs that do not depend on the input',
    IMAGE,
    (b) => ['relu', 'sigmoid'].map((type) => b.op(type, b.weight([2, 3]), {}, [2, 3])),
  ],
  ['an output that does not depend on the input', IMAGE, (b) => b.op('relu', b.weight([2, 3]))],
  [
    'an output that is the first part of a split',
    IMAGE,
    (b, x) => b.multi('split', x, { axis: 3, num: 2 }, [undefined, undefined])[0],
  ],
  [
    'prior boxes, too many to store',
    [1, 3, 24, 24],
    (b, x) => {
      const attrs = { min_sizes: [4], max_sizes: [9], aspect_ratios: [1, 2], flip: true, clip: true };
      return b.op(
        'concat',
        { X: b.multi('prior_box', { Input: b.op('relu', x), Image: x }, attrs, [undefined, undefined]) },
        { axis: 0 },
      );
    },
  ],
])('%s', async (_, shape, build) => {
  expect(await runsRight(runtime, graphOf(shape, build))).toBeUndefined();
});

test('without weights, ops on weights alone are still scheduled', async () => {
  const graph = graphOf(IMAGE, (b, x) => b.op('elementwise_sub', { X: b.op('sigmoid', b.weight([3, 1, 1])), Y: x }));
  expect(await runsRight(runtime, graph, { graphOnly: true })).toBeUndefined();
});

test('without weights, a concat of weights alone is still scheduled', async () => {
  const joined = (b) => b.op('concat', { X: [b.weight([3]), b.weight([5])] }, { axis: 0 });
  const graph = graphOf(IMAGE, (b, x) => b.op('elementwise_mul', { X: x, Y: joined(b) }));
  expect(await runsRight(runtime, graph, { graphOnly: true })).toBeUndefined();
});

describe('under the flags of the official packages', () => {
  const input = modelOf((b, x) => {
    const pointwise = b.op('relu', b.op('elementwise_add', { X: b.conv(x, 4, 8, 1), Y: b.weight([8]) }, { axis: 1 }));
    const gated = b.conv(b.op('sigmoid', b.conv(pointwise, 8, 8, 1)), 8, 4);
    return b.op('concat', { X: [gated, b.input] }, { axis: 1 });
  });

  test.each(['webgl_pack_channel', 'webgl_pack_output'])('%s', async (flag) => {
    const sample = randomValues(IMAGE);
    const { outputs, errors } = await runtime.run((await optimize(input)).files, sample, { env: { [flag]: true } });
    expect(errors).toEqual([]);
    expect(difference((await evaluate(input, { sample })).outputs[0].data, outputs[0])).toBeLessThan(TOLERANCE);
  });

  test('webglFeedProcess', async () => {
    const pixels = Array.from(randomValues([6, 8, 4]), (value) => Math.round(127 * (value + 1)));
    const sample = Array.from({ length: 144 }, (_, i) => pixels[(i % 48) * 4 + Math.floor(i / 48)] / 255);
    const { files } = await optimize(input);
    const { outputs, errors } = await runtime.run(files, undefined, { pixels });
    expect(errors).toEqual([]);
    expect(difference((await evaluate(input, { sample })).outputs[0].data, outputs[0])).toBeLessThan(TOLERANCE);
    expect((await check({ files })).ok).toBe(true);
  });
});
