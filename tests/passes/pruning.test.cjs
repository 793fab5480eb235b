// Size tensors, dead ops, reshapes, scales and fills: what goes, and what must stay.
const { optimize } = require('../../dist/node.cjs');
const { ModelBuilder, errorsOf, modelOf, opTypes } = require('../support/index.cjs');
const { optimized, rewritesOf } = require('../support/optimized.cjs');

const SHAPE = [1, 4, 6, 8];
const slice = (b, x, start, end) => b.op('slice', { Input: x }, { axes: [0], starts: [start], ends: [end] });
const sizeOf = (b, x) => slice(b, b.op('shape', { Input: x }), 2, 4);
const resize = (b, x, inputs, shape) => b.op('nearest_interp_v2', { X: x, ...inputs }, { align_corners: false }, shape);
const scale = (b, x, factor, bias, after = true) => b.op('scale', x, { scale: factor, bias, bias_after_scale: after });
// Keeps what follows from being folded into the convolution, or fused onto it.
const apart = (b, x) => b.op('transpose2', x, { axis: [0, 1, 3, 2] });
const unfused = { disable: ['fuse-activations'] };

describe('size tensors', () => {
  test('go, with all that only fed them', async () => {
    const { model } = await optimized((b, x) => resize(b, x, { OutSize: scale(b, sizeOf(b, x), 2, 0) }));
    expect(opTypes(model)).toEqual(['conv2d', 'nearest_interp_v2']);
    expect(model.ops[2]).toMatchObject({ attrs: { out_h: 12, out_w: 16 } });
    expect(Object.keys(model.ops[2].inputs)).toEqual(['X']);
  });

  test('override a stale attribute', async () => {
    const { model, report } = await optimized((b, x) => {
      const sizes = [24, 8].map((value) => b.op('fill_constant', {}, { shape: [1], dtype: 2, value }));
      return b.op('reshape2', { X: x, ShapeTensor: sizes }, { shape: [-1, -1] });
    });
    expect(opTypes(model)).toEqual(['conv2d', 'reshape2']);
    expect(report.after.outputs[0].shape).toEqual([24, 8]);
  });

  test('a source that is also read through another slot stays', async () => {
    const { model } = await optimized((b, x) => {
      const source = b.op('sigmoid', x);
      return resize(b, b.op('elementwise_add', { X: x, Y: source }), { OutSize: scale(b, sizeOf(b, source), 2, 0) });
    });
    expect(opTypes(model)).toEqual(['conv2d', 'sigmoid', 'elementwise_add', 'nearest_interp_v2']);
  });

  test('an op with another live result stays', async () => {
    const { model } = await optimized((b, x) => {
      const [first, second] = b.multi('split', x, { axis: 1, num: 2 }, [undefined, undefined]);
      return resize(b, second, { OutSize: scale(b, sizeOf(b, first), 2, 0) });
    });
    expect(opTypes(model)).toEqual(['conv2d', 'split', 'nearest_interp_v2']);
  });
});

describe('reachability', () => {
  const withDeadBranch = (b, x) => {
    b.op('unheard_of', b.conv(x, 4, 16));
    return b.op('sigmoid', b.conv(x, 4, 2));
  };

  test('dead ops and their weights go, known or not', async () => {
    const { model, report } = await optimized(withDeadBranch);
    expect(opTypes(model)).toEqual(['conv2d', 'conv2d']);
    expect(report.after.weightBytes).toBe(4 * 9 * (3 * 4 + 4 * 2));
    expect(rewritesOf(report, 'remove-dead-ops')).toBe(2);
  });

  test('outputs cuts the model, at one tensor or several', async () => {
    expect(opTypes((await optimized(withDeadBranch, { outputs: ['conv2d_0'] })).model)).toEqual(['conv2d']);
    const { model } = await optimized(withDeadBranch, { outputs: ['conv2d_3', 'conv2d_1'] });
    expect(model.multiOutputs).toEqual([
      { name: 'conv2d_3', shape: [1, 2, 6, 8] },
      { name: 'conv2d_1', shape: [1, 16, 6, 8] },
    ]);
    expect(await errorsOf(optimize(modelOf(withDeadBranch), { outputs: ['nowhere'] }))).toMatchObject([
      { id: 'undefined-tensor', tensor: 'nowhere' },
    ]);
  });

  test('nothing is rewritten through control flow', async () => {
    const input = modelOf((b, x) => b.op('while', scale(b, x, 1, 0), { sub_block: 1 }, SHAPE));
    expect(await errorsOf(optimize(input))).toMatchObject([
      { id: 'control-flow', hint: expect.stringContaining('outputs: ["scale_1"]') },
    ]);
    const { model } = await optimize(input, { allowOp: ['while'] });
    expect(model.ops.at(-2)).toMatchObject({ type: 'while', inputs: { X: ['scale_1'] } });
  });
});

describe('reshapes', () => {
  test('a chain becomes one, or none if it comes back', async () => {
    const chain = (b, x) =>
      b.op('squeeze2', b.op('unsqueeze2', b.op('flatten2', x, { axis: 2 }), { axes: [1] }), { axes: [1] });
    expect(opTypes((await optimized(chain)).model)).toEqual(['conv2d', 'reshape2']);
    const back = await optimized((b, x) => b.op('reshape2', chain(b, x), { shape: SHAPE }));
    expect(opTypes(back.model)).toEqual(['conv2d']);
  });

  test('leading ones cost nothing, and the output keeps its name and shape', async () => {
    const { model } = await optimized((b, x) => b.op('reshape2', x, { shape: [4, 6, 8] }, [4, 6, 8]));
    expect(opTypes(model)).toEqual(['conv2d']);
    expect(model.vars[model.ops.at(-1).inputs.X[0]]).toMatchObject({ name: 'reshape2_1', shape: [4, 6, 8] });
  });

  test('one that moves a dimension stays', async () => {
    const { model } = await optimized((b, x) => b.op('reshape2', x, { shape: [4, 1, 6, 8] }));
    expect(opTypes(model)).toEqual(['conv2d', 'reshape2']);
  });

  test('a model that does nothing keeps one op', async () => {
    const b = new ModelBuilder();
    expect(opTypes((await optimize(b.finish(b.op('assign', b.input)), { verify: true })).model)).toEqual(['scale']);
  });
});

describe('scales', () => {
  test.each([
    [1, 0, ['conv2d', 'transpose2']],
    [1, 5e-7, ['conv2d', 'transpose2', 'scale']],
    [1.0000001, 0, ['conv2d', 'transpose2', 'scale']],
  ])('x * %d + %d leaves %j', async (factor, bias, types) => {
    expect(opTypes((await optimized((b, x) => scale(b, apart(b, x), factor, bias), unfused)).model)).toEqual(types);
  });

  test('a chain merges, in either order of scale and bias', async () => {
    const { model } = await optimized((b, x) => scale(b, scale(b, apart(b, x), 3, 0.5, false), -0.25, 2), unfused);
    expect(model.ops.at(-2).attrs).toEqual({ scale: -0.75, bias: 1.625, bias_after_scale: true });
  });

  test('a chain does not merge on integers, which truncate at each step', async () => {
    const whole = (b, x) => b.op('cast', scale(b, x, 9, 0), { out_dtype: 2 });
    const { report } = await optimized((b, x) =>
      b.op('cast', scale(b, scale(b, whole(b, x), 1.5, 0), 2, 0), { out_dtype: 5 }),
    );
    expect(report.verification.difference).toBeLessThan(1e-6);
  });

  test('a constant ScaleTensor becomes the attribute, and a computed one a multiplication', async () => {
    const by = (factorOf) => (b, x) =>
      b.op('scale', { X: apart(b, x), ScaleTensor: factorOf(b, x) }, { scale: 9, bias: 1 });
    expect(
      (
        await optimized(
          by((b) => b.weight([1], [2.5])),
          unfused,
        )
      ).model.ops.at(-2).attrs.scale,
    ).toBe(2.5);
    const computed = await optimized(by((b, x) => b.op('reduce_mean', x, { reduce_all: true })));
    expect(opTypes(computed.model)).toContain('elementwise_mul');
  });
});

describe('fills', () => {
  const large = (build) => {
    const b = new ModelBuilder([1, 3, 64, 64]);
    return optimize(b.finish(build(b, b.op('sigmoid', b.input))), { verify: true });
  };

  test('one that a scalar can stand for is not stored', async () => {
    const { model, report } = await large((b, x) =>
      b.op('elementwise_mul', { X: b.op('fill_any_like', x, { value: 1.5 }), Y: x }),
    );
    expect(opTypes(model)).toEqual(['sigmoid']);
    expect(report.after.weightBytes).toBe(0);
  });

  test('a large one that is needed whole stays an op, and a small one is stored', async () => {
    const joined = (b, x) => b.op('concat', { X: [b.op('fill_zeros_like', x), x] }, { axis: 1 });
    expect(opTypes((await large(joined)).model)).toEqual(['sigmoid', 'fill_constant_batch_size_like', 'concat']);
    expect(opTypes((await optimized(joined)).model)).toEqual(['conv2d', 'concat']);
  });

  test('one that gives the result its shape is not shrunk', async () => {
    const fill = (b, x) => b.op('fill_constant_batch_size_like', { Input: x }, { shape: [-1, 2, 4, 6, 8], value: 2 });
    const { report } = await optimized((b, x) =>
      b.op('reshape2', b.op('elementwise_add', { X: x, Y: fill(b, x) }), { shape: [2, 4, -1, 8] }),
    );
    expect(report.after.outputs[0].shape).toEqual([2, 4, 6, 8]);
  });

  test('an integer fill is truncated', async () => {
    const fill = (b, x) => b.op('cast', b.op('fill_any_like', x, { value: 2.7, dtype: 2 }), { out_dtype: 5 });
    const { model } = await optimized(
      (b, x) => b.op('elementwise_mul', { X: apart(b, x), Y: fill(b, apart(b, x)) }),
      unfused,
    );
    expect(model.ops.at(-2).attrs.scale).toBe(2);
  });
});
