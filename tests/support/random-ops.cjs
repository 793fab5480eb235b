// The steps of a random graph. Each adds an op or a few to `x`, with random attributes, and gives the result's name.
// It may give nothing, or nonsense, and is then drawn again. `alike` is some earlier tensor of x's shape.
const { countOf } = require('./model.cjs');
const { RARE_STEPS, axesOf } = require('./random-rare-ops.cjs');

const positive = (random) => 1 + random / 2;
const moderate = (dice) => dice.pick([-2, -0.5, 0.25, 0.5, 1, 1.5, 3]);
const divisorOf = (dice, size) => dice.pick(axesOf(size + 1).filter((each) => size % each === 0));
const aboveZero = (builder, x) => builder.op('scale', builder.op('sigmoid', x), { scale: 3, bias: 0.25 });
// Rounding errors must not flip a step function, so those get inputs that are far from their steps.
const offSteps = ({ builder, shape }) => builder.weight(shape, (random) => Math.round(random * 12) / 4 + 0.11);
const barelyMoved = (context) =>
  context.builder.op('elementwise_add', {
    X: context.builder.op('scale', context.builder.op('sigmoid', context.x), { scale: 0.02 }),
    Y: offSteps(context),
  });

function windowOf(dice, size) {
  const padding = (side) => dice.int(0, size[side] - 1);
  return {
    strides: dice.list(2, () => dice.pick([1, 1, 2, 3])),
    paddings: dice.chance(0.3) ? [0, 0, 1, 1].map(padding) : [0, 1].map(padding),
    padding_algorithm: dice.pick(['EXPLICIT', 'EXPLICIT', 'EXPLICIT', 'SAME', 'VALID']),
  };
}

function convolution(type) {
  return ({ builder, dice, x, shape, rank }) => {
    if (rank !== 4) return undefined;
    const groups = dice.chance(0.6) ? 1 : divisorOf(dice, shape[1]);
    const perGroup = dice.pick([1, 2, 4]);
    const size = dice.list(2, () => dice.int(1, 3));
    const filter = type === 'conv2d' ? [perGroup * groups, shape[1] / groups, ...size] : [shape[1], perGroup, ...size];
    const inputs = {
      Input: x,
      Filter: builder.weight(filter, (random) => random / Math.sqrt(shape[1] / groups)),
      Bias: dice.chance(0.3) && builder.weight([perGroup * groups]),
    };
    const dilations = dice.list(2, () => dice.pick([1, 1, 1, 2]));
    return builder.op(type, inputs, { ...windowOf(dice, size), dilations, groups, fuse_relu: dice.chance(0.1) });
  };
}

/** A tensor that broadcasts with x: a weight, or x averaged along some axes. */
function operandFor({ builder, dice, x, shape, rank, alike }) {
  if (dice.chance(0.25)) return { name: alike };
  const dim = axesOf(rank).filter(() => dice.chance());
  if (dim.length > 0 && dice.chance(0.4)) return { name: builder.op('reduce_mean', x, { dim, keep_dim: true }) };
  const kept = shape.map((size, axis) => (dim.includes(axis) ? 1 : size === 1 && dice.chance(0.2) ? 2 : size));
  if (dice.chance(0.7)) return { name: builder.weight(kept.slice(dice.int(0, rank - 1))) };
  const axis = dice.int(0, rank - 1);
  return { name: builder.weight(shape.slice(axis, dice.int(axis + 1, rank))), axis };
}

function arithmetic(context) {
  const { builder, dice, x } = context;
  const type = dice.pick(['add', 'add', 'sub', 'mul', 'mul', 'div', 'min', 'max', 'pow']);
  const { name, axis = -1 } = operandFor(context);
  let [X, Y] = axis === -1 && dice.chance(0.3) ? [name, x] : [x, name];
  if (type === 'div') Y = aboveZero(builder, Y);
  if (type === 'pow') [X, Y] = [aboveZero(builder, X), builder.op('tanh', Y)];
  return builder.op(`elementwise_${type}`, { X, Y }, { axis });
}

function activation({ builder, dice, x }) {
  const [type, attrs] = dice.pick([
    ...[
      'relu',
      'sigmoid',
      'tanh',
      'abs',
      'square',
      'silu',
      'mish',
      'softsign',
      'erf',
      'selu',
      'softplus',
      'hard_swish',
      'assign',
    ].map((name) => [name, {}]),
    ['relu6', { threshold: dice.pick([6, 0.5]) }],
    ['leaky_relu', { alpha: moderate(dice) }],
    ['elu', { alpha: 0.7 }],
    ['hard_sigmoid', { slope: dice.pick([0.2, 1]), offset: dice.pick([0.5, 0]) }],
    ['swish', { beta: moderate(dice) }],
    ['gelu', { approximate: dice.chance() }],
    ['clip', { min: dice.pick([-3.4e38, -50, -0.3, 0, 0.1]), max: dice.pick([0.2, 6, 100, 3.4e38]) }],
    ['pow', { factor: dice.pick([1, 2, 3]) }],
    ['dropout', { dropout_prob: 0.25, dropout_implementation: dice.pick(['downgrade_in_infer', 'upscale_in_train']) }],
  ]);
  return builder.op(type, x, attrs);
}

function matmul({ builder, dice, x, shape, rank, alike }) {
  if (rank > 1 && dice.chance(0.25))
    return builder.op('matmul_v2', { X: x, Y: alike }, dice.pick([{ trans_x: true }, { trans_y: true }]));
  const [transX, transY, swapped] = [rank > 1 && dice.chance(0.2), dice.chance(0.2), dice.chance(0.2)];
  const depth = shape.at(rank > 1 && transX !== swapped ? -2 : -1);
  const batch = shape
    .slice(dice.chance() ? rank : dice.int(0, rank), -2)
    .map((size) => (dice.chance(0.3) ? dice.pick([1, size === 1 ? 2 : 1]) : size));
  const matrix = transY !== swapped ? [dice.int(1, 5), depth] : [depth, dice.int(1, 5)];
  const weight = builder.weight(
    dice.chance(0.1) ? [depth] : [...batch, ...matrix],
    (random) => random / Math.sqrt(depth),
  );
  const [X, Y, first, second] = swapped ? [weight, x, transY, transX] : [x, weight, transX, transY];
  if (dice.chance()) return builder.op('matmul_v2', { X, Y }, { trans_x: first, trans_y: second });
  return builder.op('matmul', { X, Y }, { transpose_X: first, transpose_Y: second, alpha: dice.pick([1, 0.5]) });
}

function reshape({ builder, dice, x, shape, rank }) {
  let rest = countOf(shape);
  const sizes = dice.list(dice.int(0, 5), () => {
    const size = divisorOf(dice, rest);
    rest /= size;
    return size;
  });
  const first = dice.int(0, rank - 1);
  const [type, attrs] = dice.pick([
    ['reshape2', { shape: dice.shuffled([...sizes, dice.pick([rest, -1])]) }],
    ['reshape2', { shape: dice.shuffled([...sizes, 1, 1, 1].slice(0, 3).concat(-1)) }],
    ['flatten_contiguous_range', { start_axis: first, stop_axis: dice.int(first, rank - 1) }],
    ['squeeze2', { axes: axesOf(rank).filter((axis) => shape[axis] === 1 && dice.chance()) }],
    ['unsqueeze2', { axes: [dice.spelled(dice.int(0, rank), rank + 1)] }],
  ]);
  return builder.op(type, x, attrs);
}

function normalization({ builder, dice, x, shape, rank }) {
  if (rank < 2) return undefined;
  const type = dice.pick(['batchnorm', 'batchnorm', 'layer_norm', 'group_norm', 'instance_norm']);
  const first = dice.int(1, rank - 1);
  const size = [type === 'layer_norm' ? countOf(shape.slice(first)) : shape[1]];
  const inputs = { X: x, Scale: builder.weight(size), Bias: builder.weight(size) };
  if (type === 'batchnorm')
    Object.assign(inputs, { Mean: builder.weight(size), Variance: builder.weight(size, positive) });
  const attrs = { layer_norm: { begin_norm_axis: first }, group_norm: { groups: divisorOf(dice, shape[1]) } }[type];
  return builder.op(type, inputs, { epsilon: 0.01, ...attrs });
}

// As in a sequence model. Now and then the second transpose does not undo the first.
function normalizationBetweenTransposes(context) {
  const { builder, dice, x, shape, rank } = context;
  const there = dice.shuffled(axesOf(rank));
  const back = dice.chance(0.7) ? axesOf(rank).map((axis) => there.indexOf(axis)) : dice.shuffled(axesOf(rank));
  const turned = { x: builder.op('transpose2', x, { axis: there }), shape: there.map((axis) => shape[axis]) };
  const normalized = normalization({ ...context, ...turned });
  return normalized && builder.op('transpose2', normalized, { axis: back });
}

function slice({ builder, dice, x, shape, rank }) {
  const axes = axesOf(rank).filter(() => dice.chance(0.4));
  if (axes.length === 0) return undefined;
  const starts = axes.map((axis) => dice.spelled(dice.int(0, shape[axis] - 1), shape[axis]));
  if (dice.chance(0.3)) {
    const strides = axes.map(() => dice.pick([1, 2, 3, -1, -2]));
    return builder.op(
      'strided_slice',
      { Input: x },
      { axes, starts, strides, ends: strides.map((step) => step * 1000) },
    );
  }
  const dropped = axes.filter(() => dice.chance(0.2));
  const ends = axes.map((axis, i) =>
    dropped.includes(axis) ? starts[i] + 1 || 1000 : dice.pick([1000, -1, dice.int(1, shape[axis])]),
  );
  return builder.op('slice', { Input: x }, { axes, starts, ends, decrease_axis: dropped });
}

function split({ builder, dice, x, shape, rank }) {
  const axis = dice.int(0, rank - 1);
  const cuts = [
    ...axesOf(shape[axis])
      .filter((at) => at > 0 && dice.chance(0.3))
      .slice(0, 5),
    shape[axis],
  ];
  const sections = dice.chance() ? cuts.map((end, i) => end - (cuts[i - 1] ?? 0)) : [];
  const num = sections.length > 0 ? 0 : Math.min(divisorOf(dice, shape[axis]), 8);
  const parts = builder.multi(
    'split',
    x,
    { axis: dice.spelled(axis, rank), num, sections },
    Array(num || sections.length).fill(),
  );
  return dice.chance() ? dice.pick(parts) : builder.op('concat', { X: dice.shuffled(parts) }, { axis });
}

function pad({ builder, dice, x, rank }) {
  const mode = dice.pick(['constant', 'constant', 'reflect', 'replicate', 'circular']);
  const amounts = (count) => dice.list(count, () => dice.pick([0, 0, 1, 2]));
  const value = dice.pick([0, 1, -0.5]);
  if (rank === 4 && dice.chance(0.7)) return builder.op('pad3d', x, { paddings: [...amounts(4), 0, 0], mode, value });
  if (rank === 5) return builder.op('pad3d', x, { paddings: amounts(6), mode, value });
  return builder.op('pad', x, { paddings: amounts(2 * rank), pad_value: value });
}

function resize({ builder, dice, x, rank }) {
  const type = dice.pick(['nearest_interp', 'nearest_interp_v2', 'bilinear_interp', 'bilinear_interp_v2']);
  const scale = () => dice.pick([0.5, 1.5, 2, 2, 3, 1.7]);
  const size = dice.chance()
    ? { out_h: dice.int(1, 12), out_w: dice.int(1, 12) }
    : { scale: type.endsWith('v2') ? dice.list(2, scale) : scale() };
  return rank === 4 && builder.op(type, x, { ...size, align_corners: dice.chance(), align_mode: dice.int(0, 1) });
}

function pool({ builder, dice, x, shape, rank }) {
  if (rank !== 4) return undefined;
  const adaptive = dice.chance(0.25);
  const ksize = [2, 3].map((axis) => dice.int(1, Math.min(shape[axis], adaptive ? 5 : 3)));
  const window = adaptive ? { strides: [1, 1], paddings: [0, 0] } : windowOf(dice, ksize);
  // Paddle itself gives nonsense for a window that lies wholly in the padding.
  const fitsRounded =
    window.strides.every((stride, side) => stride <= ksize[side]) && window.paddings.every((each) => each === 0);
  const flags = {
    adaptive,
    global_pooling: dice.chance(0.15),
    exclusive: dice.chance(),
    ceil_mode: fitsRounded && dice.chance(),
  };
  return builder.op('pool2d', x, { pooling_type: dice.pick(['max', 'avg']), ksize, ...window, ...flags });
}

function selection(context) {
  const { builder, dice, x, alike } = context;
  const type = dice.pick(['greater_than', 'less_than', 'greater_equal', 'less_equal', 'equal', 'not_equal']);
  const condition = builder.op(type, { X: barelyMoved(context), Y: builder.weight([1], [0]) }, { axis: -1 });
  if (dice.chance())
    return builder.op('where', { Condition: condition, X: x, Y: builder.op('scale', alike, { scale: -2 }) });
  return builder.op('elementwise_add', { X: x, Y: builder.op('cast', condition, { in_dtype: 0, out_dtype: 5 }) });
}

function lstm({ builder, dice, x, shape }) {
  const features = shape.at(-1);
  const steps = countOf(shape) / features;
  if (steps > 6) return undefined;
  const [layers, directions, size] = [dice.int(1, 2), dice.int(1, 2), dice.int(1, 4)];
  const cells = axesOf(layers * directions);
  const matrices = cells.flatMap((cell) =>
    [cell < directions ? features : directions * size, size].map((depth) =>
      builder.weight([4 * size, depth], (random) => random / depth),
    ),
  );
  // A cell that starts from zero is known to stay small, and is lowered in another way.
  const spread = dice.pick([0, 1]);
  const inputs = {
    Input: builder.op('reshape2', builder.op('tanh', x), { shape: [steps, 1, features] }),
    PreState: dice.list(2, () => builder.weight([cells.length, 1, size], (random) => spread * random)),
    WeightList: [...matrices, ...matrices.map(() => builder.weight([4 * size]))],
  };
  return builder.op('rnn', inputs, {
    mode: 'LSTM',
    num_layers: layers,
    hidden_size: size,
    is_bidirec: directions === 2,
  });
}

function boxes({ builder, dice, x, shape }) {
  if (countOf(shape) % 4 !== 0) return undefined;
  const count = countOf(shape) / 4;
  const byTensor = dice.chance(0.7);
  const inputs = {
    TargetBox: builder.op('reshape2', builder.op('tanh', x), { shape: [1, count, 4] }),
    PriorBox: builder.weight([count, 4]),
    PriorBoxVar: byTensor && builder.weight([count, 4], positive),
  };
  return builder.op('box_coder', inputs, {
    code_type: 'decode_center_size',
    box_normalized: dice.chance(0.7),
    variance: byTensor ? [] : [0.1, 0.1, 0.2, 0.2],
  });
}

const STEPS = {
  ...RARE_STEPS,
  activation,
  arithmetic,
  boxes,
  conv: convolution('conv2d'),
  convTranspose: convolution('conv2d_transpose'),
  lstm,
  matmul,
  normalization,
  normalizationBetweenTransposes,
  pad,
  pool,
  reshape,
  resize,
  selection,
  slice,
  split,
  argExtreme: (context) => {
    const { builder, dice, rank, shape, x } = context;
    const spread = builder.weight(shape, dice.shuffled(axesOf(countOf(shape))));
    const distinct = builder.op('elementwise_add', {
      X: builder.op('scale', builder.op('sigmoid', x), { scale: 0.5 }),
      Y: spread,
    });
    const attrs = {
      axis: dice.spelled(dice.int(0, rank - 1), rank),
      keepdims: dice.chance(),
      flatten: dice.chance(0.1),
    };
    return builder.op('cast', builder.op(dice.pick(['arg_max', 'arg_min']), distinct, attrs), { out_dtype: 5 });
  },
  dense: ({ builder, dice, x, shape, rank }) => {
    if (rank < 2) return undefined;
    const kept = dice.int(1, rank - 1);
    const [depth, width] = [countOf(shape.slice(kept)), dice.int(1, 6)];
    const weights = builder.weight([depth, width], (random) => random / Math.sqrt(depth));
    if (dice.chance()) return builder.op('mul', { X: x, Y: weights }, { x_num_col_dims: kept, y_num_col_dims: 1 });
    return builder.op('fc', { Input: x, W: weights, Bias: builder.weight([width]) }, { in_num_col_dims: kept });
  },
  fill: ({ builder, dice, x }) => {
    const fill = builder.op('fill_any_like', x, { value: moderate(dice), dtype: -1 });
    return dice.chance()
      ? builder.op('concat', { X: [fill, x] }, { axis: 0 })
      : builder.op('elementwise_sub', { X: fill, Y: x });
  },
  gather: ({ builder, dice, x, shape, rank }) => {
    const axis = dice.int(0, rank - 1);
    const positions = dice.list(dice.int(1, 7), () => dice.int(0, shape[axis] - 1));
    return builder.op('gather', { X: x, Index: builder.weight([positions.length], positions) }, { axis });
  },
  join: ({ builder, dice, x, rank, alike }) => {
    const parts = dice.list(dice.pick([1, 2, 3, 6]), () => dice.pick([x, alike]));
    return builder.op(
      dice.pick(['concat', 'stack']),
      { X: [...parts, x] },
      { axis: dice.spelled(dice.int(0, rank - 1), rank) },
    );
  },
  positiveOnly: ({ builder, dice, x }) => {
    const [type, attrs] = dice.pick([
      ['sqrt'],
      ['rsqrt'],
      ['log'],
      ['exp'],
      ['reciprocal'],
      ['pow', { factor: moderate(dice) }],
    ]);
    return builder.op(type, aboveZero(builder, x), attrs);
  },
  prelu: ({ builder, dice, x, shape, rank }) => {
    const [mode, size] = dice.pick([
      ['all', [1]],
      ['channel', [shape[1]]],
      ['element', [1, ...shape.slice(1)]],
    ]);
    const spread = dice.pick([1, 2]);
    return (
      rank > 1 && builder.op('prelu', { X: x, Alpha: builder.weight(size, (random) => spread * random) }, { mode })
    );
  },
  reduce: ({ builder, dice, x, rank }) => {
    const type = dice.pick(['sum', 'mean', 'mean', 'max', 'min', 'prod']);
    const dim = axesOf(rank)
      .filter(() => dice.chance(0.4))
      .map((axis) => dice.spelled(axis, rank));
    const input = type === 'prod' ? builder.op('scale', builder.op('tanh', x), { scale: 0.05, bias: 1 }) : x;
    return builder.op(`reduce_${type}`, input, { dim, keep_dim: dice.chance(), reduce_all: dim.length === 0 });
  },
  repeat: ({ builder, dice, x, shape }) => {
    if (dice.chance()) return builder.op('tile', x, { repeat_times: shape.map(() => dice.pick([1, 1, 2, 5])) });
    return builder.op('expand_v2', x, { shape: shape.map((size) => (size === 1 ? dice.pick([1, 3, 6]) : -1)) });
  },
  rounding: (context) => {
    const { builder, dice } = context;
    const type = dice.pick(['floor', 'ceil', 'round', 'sign', 'cast']);
    if (type !== 'cast') return builder.op(type, barelyMoved(context));
    const whole = builder.op('scale', builder.op('cast', barelyMoved(context), { out_dtype: 2 }), {
      scale: 2.5,
      bias: 1,
    });
    return builder.op('cast', whole, { out_dtype: 5 });
  },
  scale: ({ builder, dice, x }) =>
    builder.op('scale', x, {
      scale: moderate(dice),
      bias: dice.pick([0, 0, 0.5, -1]),
      bias_after_scale: dice.chance(),
    }),
  shuffle: ({ builder, dice, x, shape, rank }) => {
    const [type, attrs] = dice.pick([
      ['shuffle_channel', { group: divisorOf(dice, shape[1] ?? 1) }],
      ['pixel_shuffle', { upscale_factor: 2 }],
      ['pixel_unshuffle', { downscale_factor: 2 }],
    ]);
    return rank === 4 && builder.op(type, x, attrs);
  },
  softmax: ({ builder, dice, x, rank }) =>
    builder.op(dice.pick(['softmax', 'softmax', 'log_softmax']), x, {
      axis: dice.spelled(dice.int(0, rank - 1), rank),
    }),
  transpose: ({ builder, dice, x, rank }) => builder.op('transpose2', x, { axis: dice.shuffled(axesOf(rank)) }),
};

module.exports = { STEPS };
