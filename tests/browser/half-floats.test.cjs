// Many phones keep every tensor in half floats, as the runtime does under this flag.
const { check, evaluate, optimize } = require('../../dist/node.cjs');
const { largestGap } = require('../support/compare.cjs');
const { ModelBuilder, difference, randomValues } = require('../support/index.cjs');
const { openRuntime } = require('../support/runtime.cjs');

const env = { webgl_force_half_float_texture: true };
const IMAGE = [1, 3, 6, 8];

let runtime;
beforeAll(async () => (runtime = await openRuntime()));
afterAll(() => runtime.close());

const scaled = (b, x, scale, bias = 0) => b.op('scale', x, { scale, bias });
const isWarning = ({ id }) => id === 'half-float-error';

/** Gives the optimizer's result, and the `error` that the runtime shows. */
async function inHalfFloats(build, shape = IMAGE) {
  const b = new ModelBuilder(shape);
  const [input, sample] = [b.finish(build(b, b.input)), randomValues(shape)];
  const result = await optimize(input, { verify: true, sample });
  const { outputs, errors } = await runtime.run(result.files, sample, { env });
  expect(errors).toEqual([]);
  return { ...result, sample, error: difference((await evaluate(input, { sample })).outputs[0].data, outputs[0]) };
}

test.each(
  [
    ['layer norm of large values', (b, x) => b.op('layer_norm', scaled(b, x, 3000), { begin_norm_axis: 3 })],
    ['layer norm of small values', (b, x) => b.op('layer_norm', scaled(b, x, 0.01), { begin_norm_axis: 2 })],
    ['instance norm of large values', (b, x) => b.op('instance_norm', scaled(b, x, 3000))],
    ['a logarithm near zero', (b, x) => b.op('log', scaled(b, b.op('relu', x), 1, 1e-9))],
    ['a maximum with a far smaller tensor', (b, x) => b.op('elementwise_max', { X: x, Y: scaled(b, x, 300, -400) })],
    ['a minimum with a far larger tensor', (b, x) => b.op('elementwise_min', { X: scaled(b, x, 300, 400), Y: x })],
    ['small values inside a clip', (b, x) => b.conv(b.op('clip', scaled(b, x, 0.01), { min: -6, max: 6 }), 3, 4)],
    ['softplus far below zero', (b, x) => b.op('softplus', scaled(b, x, 1, -7))],
    ['mish far below zero', (b, x) => b.op('mish', scaled(b, x, 1, -7))],
    ['elu near zero', (b, x) => b.op('elu', scaled(b, x, 0.005))],
    [
      'a mask that hides nothing',
      (b, x) => {
        const Condition = b.op('greater_than', { X: x, Y: b.weight([1], [-2]) });
        return b.op('where', { Condition, X: x, Y: b.weight([1], [-1e9]) });
      },
    ],
    ['a comparison after a relu6', (b, x) => b.op('sign', b.op('relu6', x))],
    [
      'a softmax with a long tail',
      (b, x) => {
        const peak = b.weight(
          [4000],
          Array.from({ length: 4000 }, (_, i) => (i === 7 ? 11 : 0)),
        );
        return b.op('softmax', b.op('elementwise_add', { X: x, Y: peak }), { axis: -1 });
      },
      [1, 1, 1, 4000],
    ],
  ].map(([name, build, shape]) => ({ name, build, shape })),
)('$name keeps its answer', async ({ build, shape }) => {
  const { error, report } = await inHalfFloats(build, shape);
  expect(error).toBeLessThan(0.01);
  expect(report.diagnostics.filter(isWarning)).toEqual([]);
});

const cancelling = (b, x) =>
  b.op('elementwise_sub', { X: scaled(b, x, 1, 300), Y: scaled(b, b.op('relu', x), 0.5, 300) });

test('a model that cancels gets a warning with about the error that the runtime shows', async () => {
  const { error, report, files, sample } = await inHalfFloats(cancelling);
  expect(error).toBeGreaterThan(0.02);
  expect(Math.abs(Math.log(report.verification.halfFloatError / error))).toBeLessThan(Math.log(3));
  const warning = { severity: 'warning', tensor: expect.stringContaining('elementwise_sub') };
  expect(report.diagnostics.filter(isWarning)).toMatchObject([warning]);
  expect((await check({ files }, { sample })).diagnostics.filter(isWarning)).toMatchObject([warning]);
});

test('without a sample, the warning gives a range that holds what the runtime shows', async () => {
  const { error, files } = await inHalfFloats(cancelling);
  const { message, values } = (await check({ files })).diagnostics.find(isWarning);
  const [least, most] = /waves, from ([\d.]+) to ([\d.]+)/.exec(message).slice(1).map(Number);
  expect(values.error).toBeGreaterThan(least);
  expect(error).toBeGreaterThan(least / 1.5);
  expect(error).toBeLessThan(most * 1.5);
});

test('an input that the model hardly answers does not set the figure', async () => {
  const b = new ModelBuilder(IMAGE);
  const input = b.finish(b.op('sigmoid', scaled(b, b.input, 10, -8)));
  const [loud, faint] = [1, -0.9].map((value) => randomValues(IMAGE).fill(value));
  const warningsFor = async (sample) => (await check(input, { sample })).diagnostics.filter(isWarning);
  expect(await warningsFor(faint)).toHaveLength(1);
  expect(await warningsFor([loud, faint])).toEqual([]);
});

describe('scores that half floats cannot tell apart', () => {
  const shape = [1, 1, 4, 50];
  const sample = randomValues(shape);
  const scoresOf = (b, spread) => b.op('reshape2', scaled(b, b.input, spread, 0.6), { shape: [1, 4, 50] });

  function detections(b, spread) {
    const BBoxes = b.op('elementwise_add', {
      X: b.weight([1, 50, 4], Array.from({ length: 50 }, (_, i) => [i % 7, i / 7, (i % 7) + 0.1, i / 7 + 0.1]).flat()),
      Y: b.op('reshape2', b.op('reduce_mean', b.input, { reduce_all: true }), { shape: [1] }),
    });
    return b.op('multiclass_nms', { BBoxes, Scores: scoresOf(b, spread) }, { background_label: -1, keep_top_k: 20 });
  }
  const labels = (b, spread) => b.op('arg_max', scoresOf(b, spread), { axis: 1 });

  function shareOfLostRows(exact, rough) {
    const rowsOf = (values) => Array.from({ length: values.length / 6 }, (_, i) => values.slice(6 * i, 6 * i + 6));
    const isLost = (row) => !rowsOf(rough).some((other) => largestGap(row, other) < 0.02);
    return rowsOf(exact).filter(isLost).length / rowsOf(exact).length;
  }
  const shareOfOtherLabels = (exact, rough) => exact.filter((label, i) => label !== rough[i]).length / exact.length;

  async function convertAndRun(choose, spread) {
    const b = new ModelBuilder(shape);
    const { files, report } = await optimize(b.finish(choose(b, spread)), { verify: true, sample });
    const exact = await runtime.run(files, sample);
    const rough = await runtime.run(files, sample, { env });
    return { warnings: report.diagnostics.filter(isWarning), answers: [exact.outputs[0], rough.outputs[0]] };
  }

  describe.each([
    ['detections', detections, shareOfLostRows],
    ['labels', labels, shareOfOtherLabels],
  ])('%s', (noun, choose, shareChanged) => {
    test('that change get a warning with about their share in the runtime', async () => {
      const { warnings, answers } = await convertAndRun(choose, 0.0005);
      const [{ message, values }] = warnings;
      expect(message).toContain(`before its ${noun} are chosen`);
      expect(values.error).toBeLessThan(0.001);
      expect(Math.abs(Math.log(values.changed / shareChanged(...answers)))).toBeLessThan(Math.log(1.5));
    });

    test('that are far from a tie get none', async () => {
      const { warnings, answers } = await convertAndRun(choose, 0.4);
      expect(shareChanged(...answers)).toBe(0);
      expect(warnings).toEqual([]);
    });
  });
});

test('the tensor that overflows is named', async () => {
  const { error, report } = await inHalfFloats((b, x) => b.op('elementwise_mul', { X: scaled(b, x, 1e6), Y: x }));
  expect(error).toBe(Infinity);
  expect(report.diagnostics.find(isWarning).message).toMatch(/"scale_0" has values above 65504/);
});

test('an overflow on one input does not hide the figure for another', async () => {
  const b = new ModelBuilder(IMAGE);
  const input = b.finish(b.op('exp', b.input));
  const sample = [12, 1].map((value) => randomValues(IMAGE).fill(value));
  const { report } = await optimize(input, { verify: true, sample });
  expect(report.diagnostics.find(isWarning).message).toMatch(
    /no longer finite \(sample 1\) or is off by 0 \(sample 2\)/,
  );
  expect(report.verification.halfFloatError).toBe(Number.MAX_VALUE);
});

test('positions above 2048 get a warning', async () => {
  const b = new ModelBuilder([1, 1, 2, 3000]);
  const { diagnostics } = await check(b.finish(b.op('arg_max', b.input, { axis: 3 })));
  expect(diagnostics.filter(isWarning)).toMatchObject([{ op: 'arg_max' }]);
});
