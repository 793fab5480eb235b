const { combinations, testMapping } = require('../support/onnx-cases.cjs');

describe('prior boxes', () => {
  const shapes = [
    [1, 1, 24, 32],
    [1, 1, 40, 18],
  ];
  const testPriors = (type, attrs, choices) =>
    testMapping(type, shapes, (p, Image) => {
      const Input = p.op('pool2d', Image, { ksize: [7, 5], strides: [7, 5] });
      return combinations({ clip: [false, true], step: [0, 8], ...choices }).map(({ step, ...choice }) =>
        p.opWithResults(
          type,
          { Input, Image },
          { ...attrs, ...choice, step_w: step, step_h: step },
          { Boxes: 1, Variances: 1 },
        ),
      );
    });
  testPriors(
    'prior_box',
    { min_sizes: [4, 9], max_sizes: [8, 20], aspect_ratios: [2], flip: true },
    { min_max_aspect_ratios_order: [false, true] },
  );
  testPriors(
    'density_prior_box',
    { fixed_sizes: [4, 16], fixed_ratios: [1, 2], densities: [3, 1], offset: 0.25 },
    { flatten_to_2d: [false, true] },
  );
});

testMapping('box_coder', [[6, 6, 4]], (p, x) => {
  const PriorBox = p.op('elementwise_add', { X: p.weight([6, 4]), Y: p.constant({ shape: [4], data: [0, 0, 3, 4] }) });
  const variances = [
    [{}, {}],
    [{}, { variance: [0.1, 0.2, 0.3, 0.4] }],
    [{ PriorBoxVar: p.weight([6, 4], { centre: 2 }) }, {}],
  ];
  const ways = [
    [x, { code_type: 'decode_center_size' }],
    [x, { code_type: 'decode_center_size', axis: 1 }],
    [p.op('flatten2', x, { axis: 2 }), { code_type: 'encode_center_size' }],
  ];
  return combinations({ way: ways, variance: variances, box_normalized: [true, false] }).map(
    ({ way, variance, box_normalized }) =>
      p.op('box_coder', { TargetBox: way[0], PriorBox, ...variance[0] }, { ...way[1], ...variance[1], box_normalized }),
  );
});

describe('multiclass_nms', () => {
  const shapes = [
    [2, 60, 7],
    [1, 25, 7],
  ];
  // Each row of the input is a box, of which some are inside out, and then three scores.
  const suppress =
    (all, adjustScores = (p, scores) => scores) =>
    (p, x) => {
      const columns = (start, end) => p.op('slice', x, { axes: [2], starts: [start], ends: [end] });
      const spread = p.op('scale', columns(0, 4), { scale: 20 });
      const BBoxes = p.op('elementwise_add', { X: spread, Y: p.constant({ shape: [4], data: [0, 0, 25, 25] }) });
      const Scores = adjustScores(p, p.op('transpose2', columns(4, 7), { axis: [0, 2, 1] }));
      return all.map((attrs) => p.op('multiclass_nms', { BBoxes, Scores }, attrs));
    };
  const limits = combinations({ background_label: [-1, 1], nms_top_k: [-1, 12], keep_top_k: [-1, 9, 500] });
  testMapping('with each limit', shapes, suppress(limits));
  testMapping(
    'with equal scores',
    shapes,
    suppress(limits, (p, scores) => p.op('ceil', p.op('scale', scores, { scale: 3 }))),
  );
  testMapping('in pixels', shapes, suppress([{ normalized: false, nms_threshold: 0.4, score_threshold: -0.5 }]));
  testMapping('that finds nothing', shapes, suppress([{ score_threshold: 2 }, { keep_top_k: 0 }, { nms_top_k: 0 }]));
});
