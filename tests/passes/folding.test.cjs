// Folding, recognition and fusion. `optimized` verifies each result against the original.
const { optimize } = require('../../dist/node.cjs');
const { ModelBuilder, modelOf, opTypes } = require('../support/index.cjs');
const { idsOf, optimized, rewritesOf } = require('../support/optimized.cjs');

function batchNorm(b, x, channels, variance = (random) => 1 + random / 2) {
  const [Scale, Bias, Mean] = [0, 1, 2].map(() => b.weight([channels]));
  return b.op('batchnorm', { X: x, Scale, Bias, Mean, Variance: b.weight([channels], variance) }, { epsilon: 1e-30 });
}
const binary = (b, type, X, Y, axis = -1) => b.op(`elementwise_${type}`, { X, Y }, { axis });
const typesOf = async (build, options) => opTypes((await optimized(build, options)).model);

describe('transposes around a batch norm', () => {
  const around = (shape, there, back) => (b, x) => {
    const turned = b.op('transpose2', b.op('reshape2', b.op('relu', x), { shape }), { axis: there });
    const normalized = batchNorm(b, b.op('unsqueeze2', turned, { axes: [2] }), shape[there[1]]);
    return b.op('transpose2', b.op('squeeze2', normalized, { axes: [2] }), { axis: back });
  };

  test.each([
    [
      [1, 24, 8],
      [0, 2, 1],
      [0, 2, 1],
    ],
    [
      [2, 12, 8],
      [1, 0, 2],
      [1, 0, 2],
    ],
    [
      [2, 12, 8],
      [1, 2, 0],
      [2, 0, 1],
    ],
  ])('cancel: %j by %j and %j', async (...layout) => {
    expect(await typesOf(around(...layout))).toEqual(['conv2d', 'reshape2', 'elementwise_mul', 'elementwise_add']);
  });

  test('stay if they give back the shape but not the order', async () => {
    expect(await typesOf(around([4, 4, 12], [0, 2, 1], [2, 0, 1]))).toContain('batchnorm');
  });
});

test('a resize of integers keeps its fractional scale', async () => {
  const whole = (b, x) => b.op('cast', b.op('scale', x, { scale: 20 }), { out_dtype: 2 });
  const { report } = await optimized((b, x) => b.op('nearest_interp_v2', whole(b, x), { scale: 2.5 }));
  expect(report.after.outputs[0].shape).toEqual([1, 4, 15, 20]);
});

describe('into the layer before', () => {
  test.each([
    ['conv2d', [6, 4, 3, 3], 1, 6],
    ['depthwise_conv2d', [8, 1, 3, 3], 4, 8],
    ['conv2d_transpose', [4, 3, 2, 2], 1, 3],
    ['conv2d_transpose', [4, 3, 2, 2], 2, 6],
  ])('%s with a filter of %j and %d groups', async (type, filter, groups, channels) => {
    const { model } = await optimized((b, x) => {
      const layer = b.op(type, { Input: b.op('relu', x), Filter: b.weight(filter) }, { groups });
      const biased = binary(b, 'add', layer, b.weight([channels]), 1);
      return binary(b, 'mul', b.weight([channels, 1, 1]), batchNorm(b, biased, channels));
    });
    expect(opTypes(model).filter((each) => !each.includes('conv2d'))).toEqual([]);
    expect(model.ops).toHaveLength(4);
  });

  test('a product and its bias become fc', async () => {
    const dense = (b, x) => b.op('matmul_v2', { X: b.op('flatten2', x), Y: b.weight([5, 192]) }, { trans_y: true });
    expect(await typesOf((b, x) => binary(b, 'add', dense(b, x), b.weight([5])))).toEqual(['conv2d', 'fc']);
  });

  test('the weight of an fc is recorded with its rows first, which its shader reads fastest', async () => {
    const { model } = await optimized((b, x) => b.op('fc', { Input: x, W: b.weight([192, 5]), Bias: b.weight([5]) }));
    const { inputs, attrs } = model.ops.at(-2);
    expect([model.vars[inputs.W[0]].shape, attrs.y_num_col_dims]).toEqual([[192, 1, 1, 5], 1]);
  });

  test('not when the layer has another reader, or the constant varies along another axis', async () => {
    expect(await typesOf((b, x) => binary(b, 'add', batchNorm(b, x, 4), x))).toEqual([
      'conv2d',
      'batchnorm',
      'elementwise_add',
    ]);
    expect(await typesOf((b, x) => binary(b, 'mul', x, b.weight([8])))).toEqual(['conv2d', 'elementwise_mul']);
  });

  test('a shared filter is copied if it is small, and left alone if it is large', async () => {
    const twice = (width) => (b, x) => {
      const inputs = {
        Input: b.conv(b.op('relu', x), 4, width, 1),
        Filter: b.weight([width, width, 3, 3], (random) => random / width),
      };
      const [first, second] = [1, 2].map((dilation) =>
        b.op('conv2d', inputs, { paddings: [dilation, dilation], dilations: [dilation, dilation] }),
      );
      return binary(b, 'mul', batchNorm(b, first, width), batchNorm(b, second, width));
    };
    expect(await typesOf(twice(4))).not.toContain('batchnorm');
    expect(await typesOf(twice(32))).toContain('batchnorm');
  });

  test('weights beyond half floats get a warning', async () => {
    const { report } = await optimized((b, x) => batchNorm(b, x, 4, () => 1e-16));
    expect(idsOf(report)).toContain('half-float-overflow');
    expect(idsOf((await optimized((b, x) => batchNorm(b, x, 4))).report)).not.toContain('half-float-overflow');
  });
});

test('a shift is folded into the layer after only if that has no padding', async () => {
  const before = (size) => (b, x) => b.conv(batchNorm(b, b.op('relu', x), 4), 4, 2, size);
  expect(await typesOf(before(1))).toEqual(['conv2d', 'conv2d']);
  expect(await typesOf(before(3))).toEqual(['conv2d', 'batchnorm', 'conv2d']);
});

test('constants are folded, unless that grows the model', async () => {
  const tiled = (times) => (b, x) =>
    b.op('concat', { X: [x, b.op('tile', b.weight([1, 1, 6, 8]), { repeat_times: [1, times, 1, 1] })] }, { axis: 1 });
  expect(await typesOf(tiled(2))).toEqual(['conv2d', 'concat']);
  expect((await optimized(tiled(400))).report.after.weightBytes).toBe(4 * (108 + 48));
});

test('equal ops and equal weights are kept once, and ops that differ in an attribute are not', async () => {
  const values = Array.from({ length: 8 }, (_, i) => i);
  const pair = (second) => (b, x) => {
    const [p, q] = [0.5, second].map((alpha) =>
      b.op('leaky_relu', binary(b, 'mul', x, b.weight([8], values)), { alpha }),
    );
    return b.op('concat', { X: [p, q] }, { axis: 1 });
  };
  expect(await typesOf(pair(0.5))).toEqual(['conv2d', 'elementwise_mul', 'concat']);
  expect(await typesOf(pair(0.25))).toEqual(['conv2d', 'elementwise_mul', 'scale', 'scale', 'concat']);
});

test('transposes merge, cancel, or become reshapes; dropout, assign and idle casts go', async () => {
  const turn = (b, x, axis) => b.op('transpose2', x, { axis });
  expect(await typesOf((b, x) => turn(b, turn(b, x, [0, 2, 3, 1]), [0, 3, 1, 2]))).toEqual(['conv2d']);
  expect(await typesOf((b, x) => turn(b, turn(b, x, [0, 2, 3, 1]), [0, 2, 3, 1]))).toEqual(['conv2d', 'transpose2']);
  expect(await typesOf((b, x) => turn(b, x, [1, 0, 2, 3]))).toEqual(['conv2d', 'reshape2']);
  const idle = (b, x) =>
    b.op('cast', b.op('assign', b.op('dropout', x, { dropout_implementation: 'upscale_in_train' })), { out_dtype: 5 });
  expect(await typesOf(idle)).toEqual(['conv2d']);
});

describe('recognition', () => {
  const gate = (b, x) => b.op('relu6', b.op('scale', x, { bias: 3 }), { threshold: 6 });
  const sixth = (b, x) => binary(b, 'div', x, b.weight([1], [6]));

  test.each([
    ['divided last', (b, x) => sixth(b, binary(b, 'mul', x, gate(b, x)))],
    ['divided first', (b, x) => binary(b, 'mul', sixth(b, gate(b, x)), x)],
    ['with hard_sigmoid', (b, x) => binary(b, 'mul', x, b.op('hard_sigmoid', x, { slope: 0.1666667, offset: 0.5 }))],
  ])('hard-swish, %s', async (_, build) => {
    const { model } = await optimized(build);
    expect(model.ops.slice(1, -1)).toMatchObject([{ attrs: { fuse_opt: { hard_swish: { scale: 6 } } } }]);
  });

  test('no hard-swish when the gate is of another tensor', async () => {
    const { report } = await optimized((b, x) => binary(b, 'mul', x, gate(b, b.op('sigmoid', x))));
    expect(rewritesOf(report, 'recognize-hard-swish')).toBe(0);
  });

  test('a channel shuffle, but not another transpose between the same reshapes', async () => {
    const shuffle = (axis) => (b, x) =>
      b.op('reshape2', b.op('transpose2', b.op('reshape2', x, { shape: [1, 2, 2, 6, 8] }), { axis }), {
        shape: [1, 4, 6, 8],
      });
    expect(await typesOf(shuffle([0, 2, 1, 3, 4]))).toEqual(['conv2d', 'shuffle_channel']);
    expect(await typesOf(shuffle([0, 1, 3, 2, 4]))).not.toContain('shuffle_channel');
  });
});

describe('fusion', () => {
  test('keeps the order, and starts a new op for a second activation of one kind', async () => {
    const { model } = await optimized((b, x) =>
      b.op('sigmoid', b.op('relu', b.op('scale', b.op('sigmoid', x), { scale: -2, bias: 1 }))),
    );
    expect(opTypes(model)).toEqual(['conv2d', 'sigmoid']);
    expect(Object.keys(model.ops[1].attrs.fuse_opt)).toEqual(['sigmoid', 'scale', 'relu']);
  });

  test('writes leaky_relu as leakyRelu', async () => {
    const { model } = await optimized((b, x) => b.op('leaky_relu', x, { alpha: 0.1 }));
    expect(model.ops[1].attrs.fuse_opt).toEqual({ leakyRelu: { alpha: 0.1 } });
  });

  test('leaves a result that something else reads', async () => {
    expect(await typesOf((b, x) => binary(b, 'add', b.op('relu', x), x))).toEqual([
      'conv2d',
      'relu',
      'elementwise_add',
    ]);
  });
});

test('a long softmax takes linear time', async () => {
  const b = new ModelBuilder([1, 1, 2, 500]);
  const { model } = await optimize(b.finish(b.op('softmax', b.input, { axis: -1 })), { verify: true });
  expect(opTypes(model)).not.toContain('softmax');
  expect(opTypes(model)).toContain('reduce_mean');
});

test('what is not understood is kept, and blocks only what touches it', async () => {
  const input = modelOf((b, x) => {
    const marked = b.op('scale', b.op('relu', x), { scale: 1, bias: 0, reviewed_by: { tool: 'x' } });
    return b.op('scale', b.op('my_op', marked, { strength: [1.5, 2] }, [1, 4, 6, 8]), { scale: 1, bias: 0 });
  });
  input.model.labels = ['cat', 'dog'];
  const { model, report } = await optimize(input, { allowOp: ['my_op'], verify: true });
  expect(opTypes(model)).toEqual(['conv2d', 'scale', 'my_op']);
  expect(model).toMatchObject({
    labels: ['cat', 'dog'],
    ops: { 2: { attrs: { reviewed_by: { tool: 'x' } } }, 3: { attrs: { strength: [1.5, 2] } } },
  });
  expect(report.verification.complete).toBe(false);
  expect(report.diagnostics.find(({ id }) => id === 'verify-incomplete').op).toBe('my_op');
});
