const { combinations, testMapping } = require('../support/onnx-cases.cjs');
const { DTYPES } = require('../support/paddle-weights.cjs');

const MATRICES = [
  [3, 8],
  [5, 8],
];
const WHOLE = ['int64', 'int32', 'int16', 'int8', 'uint8'];

// Through int32, as a negative number has no meaning as an unsigned one.
const typed = (p, x, dtype) => p.cast(dtype.startsWith('float') ? x : p.cast(x, 'int32'), dtype);

const EXACT_ACTIVATIONS = [
  ...['abs', 'ceil', 'floor', 'round', 'trunc', 'sign', 'square', 'relu', 'relu6', 'logical_not'].map((type) => [type]),
  ['relu6', { threshold: 2.5 }],
  ['clip', { min: -1.5, max: 2.5 }],
  ['clip', { min: 1 }],
  ['clip', { min: 2, max: 1 }],
];
const SMOOTH_ACTIVATIONS = [
  ...'cos sin exp log sqrt rsqrt reciprocal sigmoid tanh softsign softplus selu mish swish hard_swish hard_sigmoid'
    .split(' ')
    .map((type) => [type]),
  ['elu', { alpha: 0.5 }],
  ['gelu', { approximate: true }],
  ['hard_swish', { offset: 1, threshold: 4, scale: 5 }],
  ['hard_swish', { scale: 1 }],
  ['leaky_relu', { alpha: 0.25 }],
  ['mish', { threshold: 1 }],
  ['pow', { factor: 3 }],
  ['softplus', { beta: 2, threshold: 1.5 }],
  ['swish', { beta: 1.5 }],
];

describe('activations', () => {
  const each = (dtype, ops) => (p, x) => ops.map(([type, attrs]) => p.op(type, typed(p, x, dtype), attrs));
  const options = { spread: 8 };
  for (const dtype of ['float32', 'float64', ...WHOLE]) {
    testMapping(`piecewise, on ${dtype}`, MATRICES, each(dtype, EXACT_ACTIVATIONS), options);
  }
  testMapping('smooth, on float32', MATRICES, each('float32', [...SMOOTH_ACTIVATIONS, ['erf'], ['gelu']]), options);
  testMapping('smooth, on float64', MATRICES, each('float64', SMOOTH_ACTIVATIONS), options);
  testMapping(
    'halves round away from zero',
    MATRICES,
    (p, x) => p.op('round', p.op('scale', p.op('floor', x), { bias: 0.5 })),
    options,
  );
  testMapping('bounds and exponents that are computed', MATRICES, (p, x) => {
    const mean = p.op('reduce_mean', x, { reduce_all: true });
    return [p.op('clip', { X: x, Min: mean }, { max: 0.5 }), p.op('pow', { X: p.op('abs', x), FactorTensor: mean })];
  });
});

describe('scale and fill', () => {
  const scales = combinations({ scale: [1, -3, 2.5], bias: [0, 7.5, 200], bias_after_scale: [true, false] });
  for (const dtype of ['float32', 'float64', ...WHOLE]) {
    testMapping(
      `on ${dtype}`,
      MATRICES,
      (p, x) => {
        const X = typed(p, x, dtype);
        const code = DTYPES[dtype].code;
        return [
          scales.map((attrs) => p.op('scale', X, attrs)),
          p.op('scale', { X, ScaleTensor: p.size(x, 0) }, { scale: 9, bias: 2, bias_after_scale: false }),
          p.op('fill_any_like', X, { value: 3.5 }),
          p.op('fill_zeros_like', X),
          p.op('fill_any_like', x, { value: 2, dtype: code }),
          p.op('fill_constant', { ShapeTensorList: [p.size(x, 0), p.ints(600)] }, { value: 5, dtype: code }),
          p.op('fill_constant', { ValueTensor: p.size(x, 0) }, { shape: [2, 2], dtype: code }),
          p.op('fill_constant_batch_size_like', x, { shape: [2, -1, 3], output_dim_idx: 1, value: 1, dtype: code }),
        ];
      },
      { spread: 100 },
    );
  }
  testMapping('range', MATRICES, (p, x) => [
    p.op('range', { Start: p.ints(1), End: p.size(x, 0, 4), Step: p.ints(2) }, { dtype: DTYPES.int32.code }),
    p.op('range', { End: p.cast(p.size(x, 0), 'float32') }, { start: -1, step: 0.25 }),
  ]);
});

describe('ops on two tensors', () => {
  const types = [
    ...'add sub mul div floordiv mod min max'.split(' ').map((name) => `elementwise_${name}`),
    ...'equal not_equal less_than less_equal greater_than greater_equal logical_and logical_or'.split(' '),
  ];
  for (const dtype of ['float32', 'float64', ...WHOLE]) {
    testMapping(
      `on ${dtype}`,
      MATRICES,
      (p, x) => {
        const X = typed(p, x, dtype);
        const Y = p.constant({ shape: [8], dtype, data: [1, -1, 2, -2, 3, -3, 4, 5] });
        const exponents = p.constant({ shape: [8], dtype, data: [0, 1, 2, 3, 0, 1, 2, 3] });
        return [
          types.map((type) => p.op(type, { X, Y })),
          p.op('elementwise_pow', { X, Y: exponents }),
          p.op('prelu', { X, Alpha: Y }, { mode: 'channel' }),
          p.op('where', { Condition: p.op('less_than', { X, Y }), X, Y }),
        ];
      },
      { spread: 6 },
    );
  }
});

describe('reductions', () => {
  const shapes = [
    [2, 3, 4],
    [1, 3, 2],
  ];
  const ways = [{ dim: [1] }, { dim: [-1, 0], keep_dim: true }, { reduce_all: true }];
  const picks = [
    { axis: 1 },
    { axis: -1, keepdims: true, dtype: 2 },
    { flatten: true },
    { flatten: true, keepdims: true },
  ];
  for (const dtype of ['float32', 'float64', 'int64', 'int32']) {
    testMapping(
      `on ${dtype}`,
      shapes,
      (p, x) => {
        const X = typed(p, x, dtype);
        return [
          ['sum', 'mean', 'max', 'min', 'prod'].map((name) => ways.map((attrs) => p.op(`reduce_${name}`, X, attrs))),
          ['arg_max', 'arg_min'].map((type) => picks.map((attrs) => p.op(type, X, attrs))),
        ];
      },
      { spread: 4 },
    );
  }
  testMapping('a sum of booleans counts them', shapes, (p, x) => p.op('reduce_sum', p.cast(p.op('relu', x), 'bool')));
});
