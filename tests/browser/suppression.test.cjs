// The runtime's own multiclass_nms ends a detector wherever it keeps the boxes that Paddle keeps.
const { check, evaluate, optimize } = require('../../dist/node.cjs');
const { ModelBuilder, difference, errorsOf, randomValues } = require('../support/index.cjs');
const { openRuntime } = require('../support/runtime.cjs');
const { runsRight } = require('../support/trials.cjs');

let runtime;
beforeAll(async () => (runtime = await openRuntime()));
afterAll(() => runtime.close());

const inputShape = [1, 1, 3, 16];

/** Three classes, and a row of boxes of which each covers two thirds of the next. */
function detector(attrs) {
  const b = new ModelBuilder(inputShape);
  const corners = Array.from({ length: 16 }, (_, i) => [i, 0, i + 5, 4]).flat();
  const Scores = b.op('reshape2', b.op('sigmoid', b.input), { shape: [1, 3, 16] });
  const BBoxes = b.op('elementwise_add', {
    X: b.weight([1, 16, 4], corners),
    Y: b.op('reshape2', b.op('reduce_mean', b.input, { reduce_all: true }), { shape: [1] }),
  });
  return b.finish(b.op('multiclass_nms', { BBoxes, Scores }, { nms_threshold: 0.45, ...attrs }));
}
const rowsOf = async (input, sample = randomValues(inputShape)) => (await evaluate(input, { sample })).outputs[0];

test.each([
  { background_label: -1 },
  { background_label: 2 },
  { nms_top_k: 2 },
  { keep_top_k: 3 },
  { nms_top_k: -1, keep_top_k: -1, nms_threshold: 0.9 },
  { nms_eta: 0.5 },
  { score_threshold: 0.65 },
])('with %j it gives the rows of Paddle', async (attrs) => {
  expect((await rowsOf(detector(attrs))).shape[0]).toBeGreaterThan(1);
  expect(await runsRight(runtime, { input: detector(attrs), inputShape })).toBeUndefined();
});

test('with no boxes it gives no rows', async () => {
  const { files } = await optimize(detector({ score_threshold: 2 }));
  expect(await runtime.run(files, randomValues(inputShape))).toEqual({ outputs: [[]], errors: [] });
});

describe.each([
  [{ normalized: false }, /normalized=false/],
  [{ nms_eta: 0.5, nms_threshold: 0.7 }, /nms_eta/],
])('with %j', (attrs, reason) => {
  const message = expect.stringMatching(reason);

  test('it is refused, with a cut that converts', async () => {
    const errors = await errorsOf(optimize(detector(attrs)));
    expect(errors).toMatchObject([{ id: 'unsupported-op', op: 'multiclass_nms', message }]);
    const { outputs } = errors[0].remedies[0].options;
    expect((await optimize(detector(attrs), { outputs })).report.after.outputs).toHaveLength(2);
  });

  test('the runtime does keep other boxes, and check says so', async () => {
    const { model, files } = await optimize(detector({}));
    Object.assign(model.postOps[0].attrs, attrs);
    const edited = { ...files, 'model.json': Buffer.from(JSON.stringify(model)) };
    const fallingScores = Array.from({ length: 48 }, (_, i) => -i / 48);
    const { outputs } = await runtime.run(edited, fallingScores);
    expect(outputs[0].length).toBeGreaterThan(0);
    expect(difference((await rowsOf(detector(attrs), fallingScores)).data, outputs[0])).toBeGreaterThan(0.1);
    expect((await check({ files: edited })).diagnostics).toMatchObject([
      { id: 'runtime-wrong', message, fixable: false },
    ]);
  });
});
