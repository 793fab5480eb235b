// "Verified" must be true, and a false alarm must not hide it.
const { check, evaluate, openEvaluator, optimize } = require('../../dist/node.cjs');
const {
  ModelBuilder,
  cli,
  difference,
  errorsOf,
  filesOf,
  modelOf,
  randomValues,
  scratchFolder,
} = require('../support/index.cjs');
const { idsOf, optimized } = require('../support/optimized.cjs');
const { pdmodelFiles } = require('../support/paddle-pdmodel.cjs');

const IMAGE = [1, 3, 6, 8];
const scaled = (b, x, scale, bias = 0) => b.op('scale', x, { scale, bias });
const rootOfNegative = (b, x) => b.op('sqrt', scaled(b, b.op('sigmoid', x), -1, -1), {}, [1, 4, 6, 8]);
const printed = (input, ...flags) => cli(scratchFolder(filesOf(input)), '-o', scratchFolder(), '--verify', ...flags);

describe('an answer that proves nothing', () => {
  test.each([
    ['is NaN', rootOfNegative, /is NaN for each/],
    ['is NaN in one output', (b, x) => [b.op('relu', x, {}, [1, 4, 6, 8]), rootOfNegative(b, x)], /is NaN for each/],
    ['is always zero', (b, x) => b.op('relu', scaled(b, x, 1, -100)), /does not depend on the input/],
    [
      'is a weight with a trace of the input',
      (b, x) => b.op('elementwise_add', { X: scaled(b, x, 1e-6), Y: b.weight([8]) }),
      /does not depend on the input/,
    ],
  ])('%s', async (_, build, message) => {
    for (const options of [{}, { sample: randomValues(IMAGE) }, { format: 'onnx' }]) {
      const { report } = await optimized(build, options);
      expect(report.verification).toMatchObject({ verdict: 'inconclusive', complete: false });
      expect(report.diagnostics.find(({ id }) => id === 'verify-inconclusive').message).toMatch(message);
    }
  });

  test('is not called verified on the command line', () => {
    const { stderr } = printed(modelOf(rootOfNegative));
    expect(stderr).toContain('Not verified');
    expect(stderr).not.toContain('Verified');
  });

  test('fails check if it is NaN', async () => {
    expect(await check(modelOf(rootOfNegative))).toMatchObject({
      ok: false,
      diagnostics: expect.arrayContaining([expect.objectContaining({ id: 'broken-weights', fixable: false })]),
    });
  });

  test('is not held against a model that only needs a positive input', async () => {
    const b = new ModelBuilder();
    const input = b.finish(b.op('reduce_mean', b.op('sqrt', b.input), { reduce_all: true, keep_dim: true }));
    const { files, report } = await optimize(input, { verify: true });
    expect(report.verification.verdict).toBe('verified');
    expect((await check({ files })).ok).toBe(true);
  });

  test('leaves no error to measure for an error budget', async () => {
    const options = { precision: 'int8', maxError: 0.1 };
    expect(await errorsOf(optimize(modelOf(rootOfNegative), options))).toMatchObject([{ id: 'error-unmeasured' }]);
  });
});

describe('vars that an editor has sorted', () => {
  const input = modelOf((b, x) => {
    const weight = (name, values) => b.weight([4], values, name);
    return b.op('batchnorm', {
      X: x,
      Variance: weight('variance', [1, 2, 3, 4]),
      Scale: weight('scale', [1, 1, 1, 1]),
      Mean: weight('mean', [0, -1, 0, 1]),
      Bias: weight('bias', [-1, -1, -1, -1]),
    });
  });
  const entries = Object.entries(input.model.vars).sort(([a], [b]) => a.localeCompare(b));
  const sorted = { ...input, model: { ...input.model, vars: Object.fromEntries(entries) } };
  const cause = { id: 'broken-weights', tensor: 'variance', hint: expect.stringContaining('reordered `vars`') };

  test('stop optimize, evaluate and check', async () => {
    expect(await errorsOf(optimize(sorted))).toMatchObject([cause]);
    expect(await errorsOf(evaluate(sorted))).toMatchObject([cause]);
    expect(await errorsOf(openEvaluator(sorted))).toMatchObject([cause]);
    expect((await check(sorted)).diagnostics).toContainEqual(expect.objectContaining({ ...cause, severity: 'error' }));
  });

  test('are not suspected in the original', async () => {
    expect(idsOf((await optimize(input, { verify: true })).report)).not.toContain('broken-weights');
    expect(idsOf(await check(input))).not.toContain('broken-weights');
  });
});

describe('a near tie', () => {
  // Every channel is the same but for rounding, which folding the factors into the filter changes.
  function equalChannels(b, count) {
    const sizes = Array.from({ length: count }, (_, channel) => 1 + channel / 7);
    const filter = b.weight(
      [count, 3, 1, 1],
      sizes.flatMap((size) => [0.3 * size, -0.7 * size, 0.9 * size]),
    );
    const layer = b.op('conv2d', { Input: b.input, Filter: filter });
    return b.op('elementwise_div', { X: layer, Y: b.weight([count, 1, 1], sizes) });
  }
  function boxes(b) {
    const corners = Array.from({ length: 8 }, (_, i) => [i, 0, i + 1.8, 1]).flat();
    const scores = b.op('transpose2', b.op('abs', equalChannels(b, 8)), { axis: [0, 2, 3, 1] });
    const inputs = { BBoxes: b.weight([1, 8, 4], corners), Scores: b.op('reshape2', scores, { shape: [1, 48, 8] }) };
    return b.op('multiclass_nms', inputs, { background_label: -1, nms_threshold: 0.2, keep_top_k: 50 });
  }
  function threshold(b) {
    const [X, Y] = b.multi('split', equalChannels(b, 8), { axis: 1, num: 2 }, [undefined, undefined]);
    const nearly = b.op('scale', b.op('elementwise_sub', { X, Y }), { bias: 0.3 });
    return b.op('cast', b.op('greater_than', { X: nearly, Y: b.weight([1], [0.3]) }), { out_dtype: 5 });
  }
  function comparison(b) {
    const [X, Y] = b.multi('split', equalChannels(b, 8), { axis: 1, num: 2 }, [undefined, undefined]);
    const chosen = b.op('cast', b.op('greater_than', { X, Y }), { out_dtype: 5 });
    return b.conv(chosen, 4, 2);
  }

  test.each([
    ['among detections', boxes],
    ['in arg_max', (b) => b.op('arg_max', equalChannels(b, 8), { axis: 1 })],
    ['in arg_min, whose input is folded away', (b) => b.op('arg_min', equalChannels(b, 8), { axis: 1 })],
    ['at a threshold that is folded away', threshold],
    ['in a comparison that a layer reads', comparison],
  ])('%s may fall either way', async (_, build) => {
    const b = new ModelBuilder();
    const { report } = await optimize(b.finish(build(b)), { verify: true });
    expect(idsOf(report)).toContain('verify-near-ties');
    expect(report.verification.verdict).toBe('verified');
  });
});

describe('a quantized model', () => {
  // The tensor that is rounded is an output too, so that it is the very same in both models.
  const quantized = modelOf((b) => {
    const [X, Scale] = [b.op('relu', b.input, {}, IMAGE), b.weight([1], [127])];
    const stepped = (type, input) => b.op(type, { X: input, Scale }, { quant_axis: -1 });
    const restored = stepped('dequantize_linear', stepped('quantize_linear', X));
    return [b.op('sigmoid', scaled(b, restored, 0.1), {}, IMAGE), X];
  });
  const withFirst = (first) => randomValues(IMAGE).map((value, i) => (i === 0 ? first : Math.round(60 * value)));

  test('is verified where it rounds as the original does', async () => {
    const { report } = await optimize(quantized, { verify: true, sample: withFirst(0.6) });
    expect(report.verification.verdict).toBe('verified');
  });

  test('says how far the answer moves where a value near a half rounds the other way', async () => {
    const sample = withFirst(0.500001);
    const { report, files } = await optimize(quantized, { verify: true, sample });
    const answers = await Promise.all([quantized, { files }].map((model) => evaluate(model, { sample })));
    const moved = difference(...answers.map(({ outputs }) => outputs[0].data));
    expect(report.verification.verdict).toBe('partial');
    expect(moved).toBeGreaterThan(0.001);
    expect(report.diagnostics.find(({ id }) => id === 'verify-quantized').values.error).toBeCloseTo(moved, 5);
  });

  test('says how many detections change, and how far they are from the nearest that was found', async () => {
    const shape = [1, 1, 1, 4];
    const b = new ModelBuilder(shape);
    const [X, Scale] = [b.op('relu', b.input), b.weight([1], [127])];
    const stepped = (type, input) => b.op(type, { X: input, Scale }, { quant_axis: -1 });
    const steps = stepped('dequantize_linear', stepped('quantize_linear', X));
    const Scores = b.op('reshape2', b.op('sigmoid', scaled(b, steps, 0.1)), { shape: [1, 1, 4] });
    const BBoxes = b.op('elementwise_add', {
      X: b.weight([1, 4, 4], [0, 0, 1, 1, 2, 0, 3, 1, 6, 0, 7, 1, 9, 0, 10, 1]),
      Y: b.op('reshape2', b.op('reduce_min', X, { reduce_all: true }), { shape: [1] }),
    });
    const detector = b.finish(
      b.op('multiclass_nms', { BBoxes, Scores }, { background_label: -1, score_threshold: 0.51 }),
    );
    // The first box passes the threshold only if its score is rounded up.
    const { report } = await optimize(detector, { verify: true, sample: Float32Array.of(0.500001, 2, 0, 3) });
    const { message, values } = report.diagnostics.find(({ id }) => id === 'verify-quantized');
    expect(message).toContain('1 of 3 detections change');
    expect(values.error).toBeCloseTo(2 / 9, 5);
  });
});

describe('several samples', () => {
  const gated = modelOf((b, x) => b.conv(b.op('relu', b.conv(x, 4, 32)), 32, 32));
  const [blank, lively] = [new Float32Array(144), randomValues(IMAGE)];

  test('are each measured, and the worst is given', async () => {
    const measured = async (sample) => (await optimize(gated, { precision: 'f16', sample })).report.precision;
    expect(await measured(blank)).toMatchObject({ error: 0, worstInput: 'sample' });
    expect(await measured([blank, lively])).toMatchObject({
      error: (await measured(lively)).error,
      worstInput: 'sample 2',
    });
  });

  test('each meet the error budget', async () => {
    const { files } = await optimize(gated, { precision: 'int8', maxError: 0.001, sample: [blank, lively] });
    expect(files).toEqual(
      (await optimize(gated, { precision: 'int8', maxError: 0.001, sample: [blank, lively, blank] })).files,
    );
    const loose = await optimize(gated, { precision: 'int8', maxError: 0.001, sample: blank });
    expect(files['chunk_1.dat'].length).toBeGreaterThan(loose.files['chunk_1.dat'].length);
  });

  test('each must fit', async () => {
    const sample = [lively, new Float32Array(5)];
    expect(await errorsOf(optimize(gated, { verify: true, sample }))).toMatchObject([{ id: 'wrong-sample' }]);
  });

  test('are each checked', async () => {
    const b = new ModelBuilder();
    const input = b.finish(b.op('tanh', b.input, {}, IMAGE));
    expect((await check(input, { sample: [lively, blank] })).ok).toBe(true);
    expect((await check(input, { sample: [lively.map((value) => 100 * value), blank] })).ok).toBe(false);
  });
});

describe('with a precision', () => {
  // The last layer takes the difference of pairs of filters that are almost equal, which rounding swamps.
  const fragile = modelOf((b, x) => {
    const twins = randomValues([8, 32], 4).map((value, i) => randomValues([128], 3)[i % 128] + value / 20);
    const differences = Array.from({ length: 32 }, (_, i) => (i % 4 === i >> 3 ? (i % 8 < 4 ? 1 : -1) : 0));
    const layer = (Input, shape, values) => b.op('conv2d', { Input, Filter: b.weight(shape, values) });
    const paired = layer(b.op('relu', b.conv(x, 4, 32)), [8, 32, 1, 1], twins);
    return layer(b.op('leaky_relu', paired, { alpha: 0.5 }), [4, 8, 1, 1], differences);
  });

  test('the verdict is about the packed weights', async () => {
    const { verification, precision } = (await optimize(fragile, { verify: true, precision: 'int8' })).report;
    expect(precision.error).toBeGreaterThan(0.01);
    expect(verification).toMatchObject({ verdict: 'lossy', difference: precision.error });
    expect(printed(fragile, '--precision', 'int8').stderr).toContain('Not verified: the packed weights');
  });

  test('an error budget wins over the size', async () => {
    const { report } = await optimize(fragile, { verify: true, precision: 'int8', maxError: 0.002 });
    expect(report.verification.verdict).toBe('verified');
    expect(report.verification.difference).toBeLessThanOrEqual(0.002);
    expect(report.precision.bytes / report.precision.f32Bytes).toBeGreaterThan(0.4);
  });

  test('a layer that only print wakes is measured too', async () => {
    const b = new ModelBuilder([1, 3, 240, 64]);
    // The answer is zero unless nearly all of the picture is white.
    const mean = b.op('pool2d', b.input, { pooling_type: 'avg', global_pooling: true });
    const gate = b.op('relu', scaled(b, mean, 1, -0.7));
    const { precision } = (await optimize(b.finish(b.conv(gate, 3, 64, 1)), { precision: 'int8', maxError: 1 })).report;
    expect(precision.worstInput).toBe('print');
    expect(precision.error).toBeGreaterThan(0);
  });
});

test('of a detector, the rows are verified though the counts cannot be written', async () => {
  const results = { Out: 'rows', Index: 'index', NmsRoisNum: 'counts' };
  const files = pdmodelFiles({
    inputs: { x: { shape: [1, 6, 4] } },
    ops: [
      ['transpose2', { X: 'x' }, 'scores', { axis: [0, 2, 1] }],
      ['multiclass_nms3', { BBoxes: 'x', Scores: 'scores' }, results, { background_label: -1 }],
    ],
    outputs: ['counts', 'rows'],
  });
  expect((await optimize({ files }, { verify: true })).report.verification.verdict).toBe('verified');
});

test('an input that describes the picture says that it was not resized', async () => {
  const files = pdmodelFiles({
    inputs: { im_shape: { shape: [-1, 2] }, image: { shape: [1, 3, 6, 8] }, scale_factor: { shape: [-1, 2] } },
    ops: [
      ['elementwise_div', { X: 'im_shape', Y: 'scale_factor' }, 'size'],
      ['assign', { X: 'image' }, 'copy'],
    ],
    outputs: ['size', 'copy'],
  });
  const sample = randomValues(IMAGE);
  const { outputs } = await evaluate({ files }, { sample });
  expect(outputs.map(({ data }) => Array.from(data))).toEqual([[6, 8], Array.from(sample)]);
});

test('an integer output is written as whole floats', async () => {
  const { files, report } = await optimized((b, x) => b.op('shape', { Input: x }));
  expect(report.after.outputs[0].dtype).toBe('float32');
  expect(Array.from((await evaluate({ files })).outputs[0].data)).toEqual([1, 4, 6, 8]);
});
