// Inputs that once crashed or hung the core, cut down to their cause. Every run of the fuzzers starts with them.
const { ModelBuilder, filesOf, modelOf } = require('../support/model.cjs');

const INT64_MAX = 2 ** 63;

/** A model with an op that no output needs, and whose attributes only `check` looks at. */
const withDeadOp = (type, inputsOf, attrs) =>
  modelOf((b, x) => {
    b.vars[x] = { name: x, shape: [1, 4, 6, 8] };
    b.op(type, inputsOf(x), attrs, [1, 4, 6, 8]);
    return x;
  });

function weightAsOutput() {
  const b = new ModelBuilder();
  return { ...b.finish(b.weight([2, 3])), weights: [] };
}

function emptyInput() {
  const b = new ModelBuilder();
  b.vars.image.shape = [0, 0];
  return b.finish(b.op('pool2d', b.input, { pooling_type: 'avg' }));
}

function vastInput() {
  const b = new ModelBuilder([1, 3, 8000, 8000]);
  return b.finish(b.op('tanh', b.input, {}, b.inputShape));
}

function overwrittenInput() {
  const b = new ModelBuilder();
  b.op('matmul', { X: b.input, Y: b.weight([8, 3]) });
  b.ops.at(-1).outputs = { Out: [b.input] };
  delete b.vars[b.input];
  return b.finish(b.op('relu', b.weight([3])));
}

const paddlejs = [
  withDeadOp('split', (x) => x, { axis: INT64_MAX }),
  withDeadOp('elementwise_add', (x) => ({ X: x, Y: 'image' }), { axis: INT64_MAX }),
  modelOf((b, x) =>
    b.op('slice', { Input: x }, { axes: [3], starts: [Number.MIN_SAFE_INTEGER], ends: [-1], decrease_axis: [3] }),
  ),
  modelOf((b, x) =>
    b.op(
      'conv2d_transpose',
      { Input: b.op('reshape2', x, { shape: [1, 1, 1, -1] }), Filter: b.weight([1, 1, 1, 3]) },
      { dilations: [1, 2 ** 24], output_size: [1, 8] },
    ),
  ),
  modelOf((b, x) => b.op('bilinear_interp_v2', b.op('cast', x, { out_dtype: 2 }), { scale: 2.5 })),
  modelOf((b, x) => {
    const whole = b.op('cast', b.op('reshape2', x, { shape: [1, -1] }), { out_dtype: 2 });
    return b.op('bitwise_or', { X: whole, Y: whole });
  }),
  modelOf((b, x) => b.op('unfold', x, { kernel_sizes: [2, 2], paddings: [0, 2 ** 24, 0, 0] })),
  weightAsOutput(),
  emptyInput(),
  vastInput(),
  overwrittenInput(),
].map(filesOf);

module.exports = { paddlejs };
