// Kernels against answers worked out by hand from Paddle's definitions.
const { evaluate } = require('../../dist/node.cjs');
const { ModelBuilder } = require('../support/index.cjs');

const SQUARE = [
  [1, 1, 3, 3],
  [1, 2, 3, 4, 5, 6, 7, 8, 9],
];
const ROW = [
  [1, 1, 1, 4],
  [1, 2, 4, 8],
];
const PAIRS = [
  [1, 2, 1, 2],
  [1, 2, 3, 4],
];
const ones = (b, shape) => b.weight(shape, () => 1);
const conv = (type, filter, attrs) => (b, x) =>
  b.op(type, { Input: x, Filter: Array.isArray(filter[0]) ? b.weight(...filter) : ones(b, filter) }, attrs);
const op = (type, attrs) => (b, x) => b.op(type, x, attrs);
const average = (attrs) => op('pool2d', { pooling_type: 'avg', ksize: [2, 2], strides: [2, 2], ...attrs });
const stretch = (type, attrs) => op(type, { out_h: 1, out_w: 6, align_corners: false, ...attrs });

test.each([
  [
    'conv2d, SAME with stride 2',
    SQUARE,
    conv('conv2d', [1, 1, 2, 2], { strides: [2, 2], padding_algorithm: 'SAME' }),
    [12, 9, 15, 9],
  ],
  ['conv2d, dilated', SQUARE, conv('conv2d', [1, 1, 2, 2], { dilations: [2, 2] }), [20]],
  ['conv2d, four paddings', ROW, conv('conv2d', [1, 1, 1, 2], { paddings: [0, 0, 1, 0] }), [1, 3, 6, 12]],
  [
    'conv2d, groups',
    PAIRS,
    conv(
      'conv2d',
      [
        [4, 1, 1, 1],
        [1, 2, 3, 4],
      ],
      { groups: 2 },
    ),
    [1, 2, 2, 4, 9, 12, 12, 16],
  ],
  [
    'conv2d, NHWC',
    PAIRS,
    conv(
      'conv2d',
      [
        [1, 2, 1, 1],
        [1, 10],
      ],
      { data_format: 'NHWC' },
    ),
    [21, 43],
  ],
  [
    'conv2d_transpose',
    ROW,
    conv(
      'conv2d_transpose',
      [
        [1, 1, 1, 3],
        [1, 10, 100],
      ],
      { strides: [1, 2], paddings: [0, 1], output_padding: [0, 1] },
    ),
    [10, 102, 20, 204, 40, 408, 80, 800],
  ],
  ['pool2d, ceil_mode', SQUARE, average({ ceil_mode: true }), [3, 4.5, 7.5, 9]],
  ['pool2d, counting padding', SQUARE, average({ paddings: [1, 1], exclusive: false }), [0.25, 1.25, 2.75, 7]],
  ['pool2d, not counting it', SQUARE, average({ paddings: [1, 1] }), [1, 2.5, 5.5, 7]],
  ['pool2d, adaptive', SQUARE, average({ adaptive: true }), [3, 4, 6, 7]],
  ['nearest', ROW, stretch('nearest_interp_v2'), [1, 1, 2, 4, 4, 8]],
  ['nearest, corners', ROW, stretch('nearest_interp_v2', { align_corners: true }), [1, 2, 2, 4, 4, 8]],
  ['bilinear, corners', ROW, stretch('bilinear_interp_v2', { align_corners: true }), [1, 1.6, 2.4, 3.6, 5.6, 8]],
  ['bilinear, half pixels', ROW, stretch('bilinear_interp_v2', { align_mode: 0 }), [1, 1.5, 7 / 3, 11 / 3, 6, 8]],
  ['bilinear, align_mode 1', ROW, stretch('bilinear_interp_v2', { align_mode: 1 }), [1, 5 / 3, 8 / 3, 4, 20 / 3, 8]],
  [
    'add along an axis',
    PAIRS,
    (b, x) => b.op('elementwise_add', { X: x, Y: b.weight([2], [10, 20]) }, { axis: 1 }),
    [11, 12, 23, 24],
  ],
  [
    'mod takes the sign of the divisor',
    ROW,
    (b, x) => b.op('elementwise_mod', { X: x, Y: b.weight([1], [-3]) }),
    [-2, -1, -2, -1],
  ],
  ['softmax on a negative axis', PAIRS, op('softmax', { axis: -3 }), [0.119203, 0.119203, 0.880797, 0.880797]],
  ['layer_norm', PAIRS, op('layer_norm', { begin_norm_axis: 3, epsilon: 0.75 }), [-0.5, 0.5, -0.5, 0.5]],
  ['group_norm', PAIRS, op('group_norm', { groups: 1, epsilon: 2.75 }), [-0.75, -0.25, 0.25, 0.75]],
  ['gelu', PAIRS, op('gelu'), [0.841345, 1.9545, 2.99595, 3.999873]],
  ['reduce_max, two axes', SQUARE, op('reduce_max', { dim: [-2, 0] }), [7, 8, 9]],
  ['reduce_amin', SQUARE, op('reduce_amin', { dim: [3] }), [1, 4, 7]],
  [
    'channel_shuffle',
    [
      [1, 6, 1, 1],
      [0, 1, 2, 3, 4, 5],
    ],
    op('channel_shuffle', { groups: 3 }),
    [0, 2, 4, 1, 3, 5],
  ],
  ['index_select', ROW, (b, x) => b.op('index_select', { X: x, Index: b.weight([2], [3, 0]) }, { dim: 3 }), [8, 1]],
  ['arg_min', PAIRS, op('arg_min', { axis: 1 }), [0, 0]],
  ['slice backwards', ROW, op('strided_slice', { axes: [3], starts: [-1], ends: [-9], strides: [-2] }), [8, 2]],
  [
    'slice from far before the start',
    ROW,
    op('slice', { axes: [3], starts: [Number.MIN_SAFE_INTEGER], ends: [2] }),
    [1, 2],
  ],
  ['pad, reflect', ROW, op('pad2d', { paddings: [0, 0, 2, 1], mode: 'reflect' }), [4, 2, 1, 2, 4, 8, 4]],
  ['pad, circular', ROW, op('pad3d', { paddings: [2, 1, 0, 0, 0, 0], mode: 'circular' }), [4, 8, 1, 2, 4, 8, 1]],
  [
    'pixel_shuffle',
    [
      [1, 4, 1, 2],
      [1, 2, 3, 4, 5, 6, 7, 8],
    ],
    op('pixel_shuffle', { upscale_factor: 2 }),
    [1, 3, 2, 4, 5, 7, 6, 8],
  ],
  [
    'shuffle_channel',
    [
      [1, 6, 1, 1],
      [0, 1, 2, 3, 4, 5],
    ],
    op('shuffle_channel', { group: 2 }),
    [0, 3, 1, 4, 2, 5],
  ],
  [
    'integer scale truncates its attributes',
    ROW,
    (b, x) => b.op('scale', b.op('cast', x, { out_dtype: 3 }), { scale: 2.5, bias: 0.9 }),
    [2, 4, 8, 16],
  ],
  [
    'prior_box',
    [[1, 1, 1, 1], [0]],
    (b, x) =>
      b.multi(
        'prior_box',
        { Input: x, Image: ones(b, [1, 1, 8, 8]) },
        { min_sizes: [2], max_sizes: [8], aspect_ratios: [4] },
        [undefined],
        'Boxes',
      )[0],
    [3, 3, 5, 5, 2, 3.5, 6, 4.5, 2, 2, 6, 6].map((each) => each / 8),
  ],
  [
    'box_coder',
    [
      [1, 1, 1, 4],
      [1, 0, 0, Math.LN2],
    ],
    (b, x) =>
      b.op(
        'box_coder',
        { TargetBox: x, PriorBox: b.weight([1, 4], [0, 0, 2, 4]) },
        { code_type: 'decode_center_size' },
      ),
    [2, -2, 4, 6],
  ],
  [
    'multiclass_nms',
    [
      [1, 1, 1, 3],
      [0.5, 0.75, 0.25],
    ],
    (b, x) =>
      b.op(
        'multiclass_nms',
        {
          Scores: b.op('reshape2', x, { shape: [1, 1, 3] }),
          BBoxes: b.weight([1, 3, 4], [0, 0, 4, 4, 1, 0, 4, 4, 5, 5, 6, 6]),
        },
        { background_label: -1 },
      ),
    [0, 0.75, 1, 0, 4, 4, 0, 0.25, 5, 5, 6, 6],
  ],
])('%s', async (_, [shape, sample], build, expected) => {
  const builder = new ModelBuilder(shape);
  const { outputs } = await evaluate(builder.finish(build(builder, builder.input)), { sample });
  expect([...outputs[0].data]).toEqual(expected.map((value) => expect.closeTo(value, 4)));
});
