// More steps of a random graph, as in random-ops.cjs: ops that the runtime has nothing like, and whole blocks of a model.
const { countOf } = require('./model.cjs');

const axesOf = (rank) => [...Array(rank).keys()];
const withSize = (shape, axis, size) => shape.map((own, index) => (index === axis ? size : own));
const positionsBelow = ({ builder, dice }, shape, size) =>
  builder.weight(
    shape,
    dice.list(countOf(shape), () => dice.int(0, size - 1)),
  );

function setValue({ builder, dice, x, shape, rank, alike }) {
  const axes = dice.shuffled(axesOf(rank)).slice(0, dice.int(1, 2));
  const starts = axes.map((axis) => dice.int(0, shape[axis] - 1));
  const ends = axes.map((axis, i) => dice.int(starts[i] + 1, shape[axis]));
  const steps = axes.map(() => dice.pick([1, 1, 1, 2]));
  const ValueTensor = dice.chance()
    ? builder.weight([1])
    : builder.op('strided_slice', { Input: builder.op('sigmoid', alike) }, { axes, starts, ends, strides: steps });
  return builder.op('set_value', { Input: x, ValueTensor }, { axes, starts, ends, steps });
}

function pickByPositions(context) {
  const { builder, dice, x, shape, rank } = context;
  const axis = dice.int(0, rank - 1);
  if (dice.chance(0.25)) return builder.op('repeat_interleave', x, { dim: axis, Repeats: dice.int(1, 3) });
  if (dice.chance()) {
    const Index = positionsBelow(context, withSize(shape, axis, dice.int(1, 3)), shape[axis]);
    return builder.op('take_along_axis', { Input: x, Index }, { Axis: axis });
  }
  const rows = dice.list(dice.int(1, 4), () => shape.slice(0, axis + 1).map((size) => dice.int(0, size - 1)));
  return builder.op('gather_nd', { X: x, Index: builder.weight([rows.length, axis + 1], rows.flat()) });
}

function writeAtPositions(context) {
  const { builder, dice, x, shape, rank } = context;
  if (dice.chance()) {
    const rows = dice.shuffled(axesOf(shape[0])).slice(0, dice.int(1, 3));
    const Updates = builder.weight(withSize(shape, 0, rows.length));
    return builder.op('scatter', { X: x, Ids: builder.weight([rows.length], rows), Updates }, { overwrite: true });
  }
  const axis = dice.int(0, rank - 1);
  const Index = positionsBelow(context, withSize(shape, axis, 1), shape[axis]);
  return builder.op('put_along_axis', { Input: x, Index, Value: builder.weight([1]) }, { Axis: axis });
}

function rearrange({ builder, dice, x, rank }) {
  const axis = dice.shuffled(axesOf(rank)).slice(0, dice.int(1, 2));
  const [type, attrs] = dice.pick([
    ['roll', { axis, shifts: axis.map(() => dice.int(-4, 4)) }],
    ['roll', { axis: [], shifts: [dice.int(-4, 4)] }],
    ['flip', { axis }],
    ['cumsum', { axis: axis[0], exclusive: dice.chance(), reverse: dice.chance() }],
    ...(rank > 1 ? [['tril_triu', { lower: dice.chance(), diagonal: dice.int(-1, 1) }]] : []),
  ]);
  return builder.op(type, x, attrs);
}

function patches({ builder, dice, x, shape, rank }) {
  if (rank !== 4) return undefined;
  const window = {
    kernel_sizes: [2, 3].map((axis) => dice.int(1, Math.min(shape[axis], 3))),
    strides: dice.list(2, () => dice.int(1, 2)),
    paddings: dice.list(4, () => dice.pick([0, 0, 1])),
  };
  const columns = builder.op('unfold', x, window);
  return dice.chance(0.7) ? columns : builder.op('fold', columns, { ...window, output_sizes: shape.slice(2) });
}

function resample({ builder, dice, x, rank }) {
  const [type, sides] = { 3: ['linear', 'w'], 4: ['bicubic', 'hw'], 5: ['trilinear', 'dhw'] }[rank] ?? [];
  if (!type) return undefined;
  const sizes = Object.fromEntries([...sides].map((side) => [`out_${side}`, dice.int(2, 8)]));
  return builder.op(`${type}_interp_v2`, x, { ...sizes, align_corners: dice.chance() });
}

function formula({ builder, dice, x, rank }) {
  const axis = dice.int(0, rank - 1);
  const [type, attrs] = dice.pick([
    ...['celu', 'logsigmoid', 'softshrink', 'stanh'].map((name) => [name, {}]),
    ['p_norm', { axis, porder: dice.pick([1, 2, 3]), keepdim: dice.chance() }],
    ['logsumexp', { axis: [axis], keepdim: dice.chance() }],
    ['norm', { axis, epsilon: 0.01 }],
    ...(rank === 4 ? [['lrn', { n: 3, alpha: 0.1 }]] : []),
  ]);
  return builder.op(type, x, attrs);
}

// The values stay far from where the rounding would flip.
function quantization({ builder, x, shape }) {
  const X = builder.op('elementwise_add', {
    X: builder.op('scale', builder.op('sigmoid', x), { scale: 0.2 }),
    Y: builder.weight(shape, (random) => Math.round(random * 9) + 0.1),
  });
  const inputs = { X, InScale: builder.weight([1], [7]) };
  return builder.op('fake_quantize_dequantize_moving_average_abs_max', inputs, { bit_length: 4 });
}

// As in Swin: shifted windows of 2 by 2, in each of which every pixel attends to the others.
function windowAttention({ builder, x, shape, rank }) {
  const [images, channels, height, width] = shape;
  if (rank !== 4 || (height % 2) + (width % 2) > 0) return undefined;
  const moved = (input, split, axis, joined) =>
    builder.op('reshape2', builder.op('transpose2', builder.op('reshape2', input, { shape: split }), { axis }), {
      shape: joined,
    });
  const shifted = builder.op('roll', builder.op('tanh', x), { axis: [2, 3], shifts: [-1, -1] });
  const tokens = moved(shifted, [images, channels, height / 2, 2, width / 2, 2], [0, 2, 4, 3, 5, 1], [-1, 4, channels]);
  const scores = builder.op('elementwise_add', {
    X: builder.op('matmul_v2', { X: tokens, Y: tokens }, { trans_y: true }),
    Y: builder.weight([4, 4]),
  });
  const mixed = builder.op('matmul_v2', { X: builder.op('softmax', scores, { axis: -1 }), Y: tokens });
  return moved(mixed, [images, height / 2, width / 2, 2, 2, channels], [0, 5, 1, 3, 2, 4], shape);
}

function yoloBoxes({ builder, dice, x, shape, rank }) {
  if (rank !== 4 || shape[0] > 1) return undefined;
  const X = builder.op('tanh', builder.conv(x, shape[1], 14, 1));
  const attrs = {
    anchors: [5, 7, 12, 9],
    class_num: 2,
    downsample_ratio: 8,
    clip_bbox: dice.chance(),
    scale_x_y: dice.pick([1, 1.1]),
  };
  const inputs = { X, ImgSize: builder.weight([1, 2], [40, 60]) };
  const [Boxes, Scores] = builder.multi('yolo_box', inputs, attrs, [undefined, undefined]);
  builder.ops.at(-1).outputs = { Boxes: [Boxes], Scores: [Scores] };
  return dice.pick([Boxes, Scores]);
}

// As a text detector ends.
function upsamplingHead({ builder, dice, x, shape, rank }) {
  if (rank !== 4) return undefined;
  const strides = dice.list(2, () =>
    dice.pick([
      [2, 2],
      [2, 2],
      [3, 2],
      [2, 3],
    ]),
  );
  const channels = 3 * countOf(strides[1]);
  const enlarged = (Input, from, to, size) => {
    const Filter = builder.weight([from, to, ...size], (random) => random / Math.sqrt(from));
    return builder.op(
      'conv2d_transpose',
      { Input, Filter, Bias: dice.chance(0.7) && builder.weight([to]) },
      { strides: size },
    );
  };
  const wide = channels * countOf(strides[0]);
  const narrow = builder.conv(builder.op('tanh', builder.conv(x, shape[1], wide, 1)), wide, 3);
  return enlarged(builder.op('relu', enlarged(narrow, 3, channels, strides[0])), channels, 1, strides[1]);
}

const RARE_STEPS = {
  formula,
  patches,
  pickByPositions,
  quantization,
  rearrange,
  resample,
  setValue,
  upsamplingHead,
  windowAttention,
  writeAtPositions,
  yoloBoxes,
};

module.exports = { RARE_STEPS, axesOf };
