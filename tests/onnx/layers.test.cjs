const { combinations, programModel, testMapping } = require('../support/onnx-cases.cjs');
const { expectAgreement } = require('../support/onnx-runtime.cjs');

const IMAGES = [
  [1, 4, 9, 14],
  [2, 4, 12, 7],
  [1, 4, 10, 11],
];

describe('convolutions', () => {
  const paddings = [{ paddings: [1, 2] }, { paddings: [0, 1, 2, 0] }, { paddings: [1, -1, 0, -1] }];
  const strides = [
    [1, 1],
    [2, 3],
  ];
  testMapping('conv2d', IMAGES, (p, x) => [
    combinations({
      strides,
      dilations: [
        [1, 1],
        [2, 1],
      ],
      groups: [1, 2],
      padding: paddings,
    }).map(({ padding, ...attrs }) =>
      p.op(
        'conv2d',
        { X: x, Filter: p.weight([6, 4 / attrs.groups, 3, 2]), Bias: p.weight([6]) },
        { ...attrs, ...padding },
      ),
    ),
    combinations({ strides: [...strides, [4, 4]], size: [1, 2, 3] }).map(({ size, ...attrs }) =>
      p.op('conv2d', { X: x, Filter: p.weight([2, 4, size, size]) }, { ...attrs, padding_algorithm: 'SAME' }),
    ),
  ]);

  const transposed = (p, X, attrs) =>
    p.op('conv2d_transpose', { X, Filter: p.weight([4, 3, 3, 2]), Bias: p.weight([3 * (attrs.groups ?? 1)]) }, attrs);
  testMapping('conv2d_transpose', IMAGES, (p, x) => [
    combinations({
      strides,
      output_padding: [
        [0, 0],
        [1, 2],
      ],
      groups: [1, 2],
      padding: paddings,
    }).map(({ padding, ...attrs }) => transposed(p, x, { ...attrs, ...padding })),
    transposed(p, x, { dilations: [2, 3], strides: [2, 2] }),
    transposed(p, x, { padding_algorithm: 'SAME' }),
  ]);
  testMapping('conv2d_transpose to output_size', [[1, 4, 5, 5]], (p, x) => [
    transposed(p, x, { strides: [2, 3], output_size: [12, 16] }),
    transposed(p, x, { strides: [2, 2], padding_algorithm: 'SAME' }),
  ]);
  test('conv2d_transpose from an open size to output_size', async () => {
    const model = programModel([1, 4, -1, -1], (p, x) => transposed(p, x, { strides: [2, 3], output_size: [11, 15] }));
    await expectAgreement(model, { shapes: [[1, 4, 5, 5]] });
  });
});

describe.each(['max', 'avg'])('%s pools', (pooling_type) => {
  const pools = (all) => (p, x) => all.map((attrs) => p.op('pool2d', x, { pooling_type, ...attrs }));
  const exclusive = pooling_type === 'avg' ? [true, false] : [true];
  for (const [ksize, strides] of [
    [
      [3, 3],
      [2, 2],
    ],
    [
      [2, 3],
      [2, 1],
    ],
    [
      [2, 2],
      [3, 3],
    ],
  ]) {
    const paddings = [
      [0, 0],
      [1, 1],
      [0, 1, 1, 0],
      [0, -1, 0, -1],
    ];
    const explicit = combinations({ paddings, exclusive, ceil_mode: [false, true] });
    const same = combinations({ padding_algorithm: ['SAME'], exclusive });
    const windows = [...explicit, ...same].map((attrs) => ({ ksize, strides, ...attrs }));
    testMapping(`of ${ksize} by ${strides}`, IMAGES, pools(windows));
  }
  const adaptive = combinations({
    adaptive: [true],
    ksize: [
      [1, 1],
      [3, 7],
      [4, 5],
      [1, 20],
    ],
  });
  testMapping('global and adaptive', IMAGES, pools([{ global_pooling: true }, ...adaptive]));
  // ONNX Runtime merges a Pad into the pool that alone reads it.
  for (const paddings of [
    [0, 0],
    [1, 1],
  ]) {
    testMapping(`padded by ${paddings}, after a border of zeros`, IMAGES, (p, x) =>
      pools([{ ksize: [3, 3], paddings }])(
        p,
        p.op('pad2d', p.op('scale', x, { bias: -2 }), { paddings: [1, 0, 1, 1] }),
      ),
    );
  }
});

describe.each(['nearest_interp_v2', 'bilinear_interp_v2', 'nearest_interp', 'bilinear_interp'])('%s', (type) => {
  const samplings = [{ align_corners: true }, ...combinations({ align_corners: [false], align_mode: [0, 1] })];
  const sizes = [
    ...[
      [2, 2],
      [3, 1],
      [0.7, 1.5],
      [1.05, 1.05],
    ].map((scale) => ({ scale })),
    ...[
      [18, 28],
      [23, 46],
      [1, 3],
    ].map(([out_h, out_w]) => ({ out_h, out_w })),
  ];
  testMapping('by attributes', IMAGES, (p, x) =>
    combinations({ sampling: samplings, size: sizes }).map(({ sampling, size }) =>
      p.op(type, x, { ...sampling, ...size }),
    ),
  );
  testMapping('by computed sizes and scales', IMAGES, (p, x) =>
    samplings.map((attrs) => [
      p.op(type, { X: x, SizeTensor: [p.size(x, 3), p.size(x, 2, 13)] }, attrs),
      p.op(type, { X: x, Scale: p.op('scale', p.cast(p.size(x, 0), 'float32'), { bias: 0.5 }) }, attrs),
    ]),
  );
});

describe.each(['float32', 'float64'])('on %s', (dtype) => {
  // The evaluator computes these in float32 whatever the type.
  const inType = (build) => (p, x) =>
    build(p, p.cast(x, dtype))
      .flat()
      .map((result) => p.cast(result, 'float32'));
  testMapping(
    'normalizations',
    IMAGES,
    inType((p, X) => {
      const affine = (count) => ({ X, Scale: p.weight([count]), Bias: p.weight([count]) });
      const last = p.op('transpose2', X, { axis: [0, 2, 3, 1] });
      return [
        p.op(
          'batch_norm',
          { ...affine(4), Mean: p.weight([4]), Variance: p.weight([4], { centre: 2 }) },
          { epsilon: 0.1 },
        ),
        [X, affine(4)].flatMap((inputs) => [p.op('instance_norm', inputs), p.op('group_norm', inputs, { groups: 2 })]),
        p.op('layer_norm', X, { begin_norm_axis: 2 }),
        p.op('layer_norm', { ...affine(4), X: last }, { begin_norm_axis: 3, epsilon: 0.01 }),
        ['softmax', 'log_softmax'].flatMap((type) => [0, 1, -1].map((axis) => p.op(type, X, { axis }))),
      ];
    }),
  );
  testMapping(
    'matrix products',
    [
      [2, 3, 4],
      [5, 3, 4],
    ],
    inType((p, X) => {
      const matrix = p.op('flatten2', X, { axis: 2 });
      return [
        [X, matrix].flatMap((each) => [
          p.op('matmul_v2', { X: each, Y: each }, { trans_x: true }),
          p.op('matmul_v2', { X: each, Y: each }, { trans_y: true }),
          p.op('matmul_v2', { X: each, Y: p.weight([4]) }),
        ]),
        p.op('matmul_v2', { X: p.op('relu', X), Y: p.weight([3]) }, { trans_x: true }),
        p.op('matmul_v2', { X: p.weight([4]), Y: p.op('tanh', X) }, { trans_y: true }),
        p.op('layer_norm', { X, Scale: p.weight([12]) }),
        p.op('fc', { X, W: p.weight([12, 5]), Bias: p.weight([5]) }),
        p.op('fc', { X, W: p.weight([4, 5]), Bias: p.weight([5]) }, { in_num_col_dims: 2 }),
      ];
    }),
  );
});

testMapping(
  'layer_norm of what were integers',
  [[3, 8]],
  (p, x) => p.op('layer_norm', { X: p.cast(p.cast(x, 'int64'), 'float32'), Scale: p.weight([8]), Bias: p.weight([8]) }),
  { spread: 9 },
);

describe('LSTM', () => {
  const hidden_size = 3;
  const gates = 4 * hidden_size;
  for (const { num_layers, is_bidirec, zeros } of combinations({
    num_layers: [1, 2],
    is_bidirec: [false, true],
    zeros: [false, true],
  })) {
    const name = `${num_layers} layers, ${is_bidirec ? 'both ways' : 'forward'}, from ${zeros ? 'zeros' : 'a state'}`;
    testMapping(
      name,
      [
        [4, 1, 5],
        [6, 2, 5],
      ],
      (p, x) => {
        const directions = is_bidirec ? 2 : 1;
        const cells = Array.from({ length: num_layers * directions }, (_, i) =>
          i < directions ? 5 : directions * hidden_size,
        );
        const WeightList = [
          ...cells.flatMap((features) => [p.weight([gates, features]), p.weight([gates, hidden_size])]),
          ...cells.flatMap(() => [p.weight([gates]), p.weight([gates])]),
        ];
        const state = () => {
          const shape = [cells.length, 1, hidden_size];
          const X = p.op('fill_constant_batch_size_like', x, { shape, input_dim_idx: 1, output_dim_idx: 1 });
          return zeros ? X : p.op('elementwise_add', { X, Y: p.weight(shape) });
        };
        const inputs = { Input: x, PreState: [state(), state()], WeightList };
        return p.opWithResults('rnn', inputs, { num_layers, is_bidirec, hidden_size }, { Out: 1, State: 2 });
      },
    );
  }

  testMapping('a step of two directions, with gates far apart', [[2, 3, 1, 7 * hidden_size]], (p, X) => {
    const state = p.weight([2, 1, 1, hidden_size]);
    const inputs = { X, PreState: state, WeightList: p.weight([2, 1, 7 * hidden_size, hidden_size]) };
    const step = { X: p.op('rnn_matmul', inputs, { input_axis: 2 }), Y: state };
    return [p.op('rnn_hidden', step, { hidden_size }), p.op('rnn_cell', step, { hidden_size: 3 * hidden_size })];
  });

  testMapping('unrolled, as in Paddle.js', [[3, 1, 5]], (p, x) => {
    const WeightList = [p.weight([gates, 5]), p.weight([gates, hidden_size]), p.weight([gates]), p.weight([gates])];
    const first = p.weight([2, 1, hidden_size]);
    const all = p.op('rnn_origin', { X: x, PreState: first, WeightList });
    return [false, true].map((reverse) => {
      let [hidden, cell] = [first, first];
      return [0, 1, 2].map((input_axis) => {
        const inputs = { X: all, PreState: hidden, WeightList: WeightList[1] };
        const step = { X: p.op('rnn_matmul', inputs, { input_axis, batch: 3, reverse }), Y: cell };
        const attrs = { hidden_size, state_axis: input_axis === 0 ? 1 : 0 };
        [hidden, cell] = [p.op('rnn_hidden', step, attrs), p.op('rnn_cell', step, attrs)];
        return hidden;
      });
    });
  });
});
