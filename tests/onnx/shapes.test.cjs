const { combinations, testMapping } = require('../support/onnx-cases.cjs');

const IMAGES = [
  [2, 8, 4, 6],
  [3, 4, 6, 8],
];

describe.each(['float32', 'int64', 'bool'])('on %s', (dtype) => {
  const testInType = (name, build) =>
    testMapping(name, IMAGES, (p, x) => build(p, p.cast(dtype === 'bool' ? p.op('relu', x) : x, dtype)), { spread: 9 });

  testInType('reshapes', (p, X) => [
    p.op('reshape2', X, { shape: [0, 2, -1] }),
    p.op('reshape2', { X, ShapeTensor: [p.size(X, 3), p.ints(-1), p.size(X, 0)] }),
    p.op('reshape2', { X: p.op('transpose2', X, { axis: [3, 2, 1, 0] }), Shape: p.op('shape', X) }),
    p.op('flatten2', X, { axis: 2 }),
    combinations({ start_axis: [0, 1], stop_axis: [2, -1] }).map((attrs) => p.op('flatten_contiguous_range', X, attrs)),
    p.op('unsqueeze2', X, { axes: [2, 0, -1] }),
    p.op('squeeze2', p.op('reduce_max', X, { dim: [1, 2], keep_dim: true }), { axes: [-2] }),
    p.op('assign', X),
  ]);

  testInType('joins, repeats and shuffles', (p, X) => [
    p.op('concat', { X: [X, X] }, { axis: -2 }),
    p.op('stack', { X: [X, X] }, { axis: -1 }),
    p.op('expand_v2', X, { shape: [2, -1, -1, -1, -1] }),
    p.op('expand_v2', { X, expand_shapes_tensor: [p.size(X, 0, 1), ...[0, 1, 2, 3].map(() => p.ints(-1))] }),
    p.op('expand_as_v2', { X: p.op('reduce_max', X, { dim: [2], keep_dim: true }), Y: X }),
    p.op('tile', X, { repeat_times: [2, 1, 1, 1, 3] }),
    p.op('tile', { X, repeat_times_tensor: [p.size(X, 0), p.ints(2)] }),
    p.op('shuffle_channel', X, { group: 2 }),
    p.op('pixel_shuffle', X, { upscale_factor: 2 }),
    p.op('pixel_unshuffle', X, { downscale_factor: 2 }),
  ]);

  testInType('slices', (p, X) => [
    p.op('slice', X, { axes: [1, -1], starts: [1, -4], ends: [2147483647, -1] }),
    p.op('strided_slice', X, { axes: [2, 3], starts: [-1, 1], ends: [-100, 100], strides: [-2, 3] }),
    p.op('slice', X, { axes: [1], starts: [-1], ends: [0], decrease_axis: [1] }),
    p.op('slice', X, { axes: [3, 1], starts: [2, -1], ends: [3, 0], decrease_axis: [3, 1] }),
    p.op(
      'slice',
      { X, StartsTensorList: [p.size(X, 0, -3)], EndsTensorList: [p.size(X, 0, -2)] },
      { axes: [2], decrease_axis: [2] },
    ),
    p.op('slice', { X, EndsTensor: p.size(X, 0) }, { axes: [3], starts: [1] }),
    p.op('flip', X, { axis: [1, 3] }),
    p.op('gather', { X, Index: p.ints(3, 0, -1) }, { axis: 2 }),
    p.op('gather', { X, Index: p.op('unsqueeze2', p.size(X, 0), { axes: [1] }) }, { axis: -1 }),
    p.opWithResults('split', X, { axis: 1, num: 2 }, { Out: 2 }),
    p.opWithResults('split', X, { axis: -1, sections: [1, -1, 2] }, { Out: 3 }),
    p.opWithResults('split', { X, SectionsTensorList: [p.ints(-1), p.size(X, 0)] }, { axis: 2 }, { Out: 2 }),
  ]);

  testInType('borders', (p, X) =>
    combinations({
      mode: ['constant', 'reflect', 'replicate', 'circular'],
      paddings: [
        [1, 2, 3, 0],
        [-2, 3, 1, -1],
      ],
    }).map((attrs) => p.op('pad2d', X, { pad_value: 2, ...attrs })),
  );
});

testMapping('sizes as outputs keep their type', IMAGES, (p, x) => [
  p.op('shape', x),
  p.op('elementwise_floordiv', { X: p.size(x, 2, 5), Y: p.ints(2) }),
  p.op('less_than', { X: p.size(x, 1), Y: p.size(x, 2) }),
]);
