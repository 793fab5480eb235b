// Real Paddle models. Compiling their shaders takes minutes without a GPU, so only the smallest run in the browser
// unless ALL_MODELS is set.
const { check, evaluate, inspect, optimize } = require('../../dist/node.cjs');
const { TOLERANCE, describeShared, difference, errorsOf } = require('../support/index.cjs');
const { modelFiles, referenceAnswer, withGeneratedWeights } = require('../support/paddle-shared.cjs');
const { printedText } = require('../support/printed-text.cjs');
const { openRuntime } = require('../support/runtime.cjs');

const { ALL_MODELS } = process.env;
if (ALL_MODELS) jest.setTimeout(1_800_000);

// With a `gain`, the weights are generated. Each gain is one at which the input still shows in the output.
const MODELS = [
  { name: 'mtcnn_onet', size: [48, 48], quick: true },
  { name: 'pir_lcnet_x0_25_textline', size: [80, 160], quick: true },
  { name: 'blazeface_v1', size: [128, 128] },
  { name: 'facemask_ssd', size: [260, 260] },
  { name: 'gesture_rec', size: [224, 224] },
  { name: 'ppocr_cls_v2', size: [48, 192] },
  { name: 'ppocr_v3_det', size: [64, 96] },
  { name: 'ppocr_v4_det', size: [64, 96] },
  { name: 'ppocr_v4_rec', size: [48, 96] },
  { name: 'ppocr_v2_rec', size: [32, 100], gain: 1.6 },
  { name: 'ppocr_v3_rec', size: [48, 96], gain: 1.8 },
  { name: 'pir_ppocr_v5_mobile_det', size: [64, 96], gain: 1.3 },
  { name: 'pir_ppocr_v5_mobile_rec', size: [48, 96], gain: 1.62 },
  { name: 'picodet_layout', size: [800, 608], gain: 1.6, large: true },
];

// Rows that differ only by rounding can change places in multiclass_nms, so a detector is compared before it.
async function beforeSuppression(files) {
  const suppression = (await inspect({ files })).nodes.find(({ type }) => type.startsWith('multiclass_nms'));
  return suppression?.inputs.map(({ name }) => name);
}

function expectAgreement(expected, actual) {
  expect(actual).toHaveLength(expected.length);
  expected.forEach(({ data }, i) => expect(difference(data, actual[i])).toBeLessThanOrEqual(TOLERANCE));
}

describeShared('Paddle models', () => {
  let runtime;
  beforeAll(async () => (runtime = await openRuntime()));
  afterAll(() => runtime.close());

  const chosen = MODELS.filter(({ large }) => ALL_MODELS || !large);
  test.each(chosen)('$name converts, and keeps its answer', async ({ name, size, gain, quick }) => {
    const files = gain ? withGeneratedWeights(name, gain) : modelFiles(name);
    const inputShape = [1, 3, ...size];
    const sample = printedText(inputShape);
    const options = { inputShape, outputs: await beforeSuppression(files) };
    const answer = async (input, more) => (await evaluate({ files: input }, { sample, ...more })).outputs;
    const expected = await answer(files, options);
    if (gain) {
      const [blank] = await answer(files, { ...options, sample: sample.map(() => 0) });
      expect(difference(expected[0].data, blank.data)).toBeGreaterThan(5 * TOLERANCE);
    }
    if (files['reference.onnx']) expectAgreement([await referenceAnswer(files, inputShape)], [expected[0].data]);

    const converted = (await optimize({ files }, options)).files;
    const { outputs, errors = [] } =
      quick || ALL_MODELS
        ? await runtime.run(converted, sample)
        : { outputs: (await answer(converted)).map(({ data }) => data) };
    expect(errors).toEqual([]);
    expectAgreement(expected, outputs);
  });

  const withTrainedWeights = MODELS.filter(({ gain, quick }) => !gain && (quick || ALL_MODELS));
  test.each(withTrainedWeights)('$name holds in half floats, or says how far it moves', async ({ name, size }) => {
    const [input, inputShape] = [{ files: modelFiles(name) }, [1, 3, ...size]];
    const options = { inputShape, outputs: await beforeSuppression(input.files), sample: printedText(inputShape) };
    const { files, report } = await optimize(input, { ...options, verify: true });
    const { outputs } = await runtime.run(files, options.sample, { env: { webgl_force_half_float_texture: true } });
    const expected = (await evaluate(input, options)).outputs;
    const error = Math.max(...expected.map(({ data }, i) => difference(data, outputs[i])));
    const warned = report.diagnostics.find(({ id }) => id === 'half-float-error')?.values.error;
    expect(error).toBeLessThanOrEqual(Math.max(0.02, 3 * (warned ?? 0)));
    expect(warned ?? 0).toBeLessThanOrEqual(Math.max(0.02, 3 * error));
  });

  test('ppocr_det_mobile_v2 needs at most 78 ops', async () => {
    expect((await optimize({ files: modelFiles('ppocr_det_mobile_v2') })).report.after.ops).toBeLessThanOrEqual(78);
  });

  test('blazeface_v1 suppresses in postOps', async () => {
    const { model } = await optimize({ files: modelFiles('blazeface_v1') }, { inputShape: [1, 3, 128, 128] });
    expect(model.postOps).toMatchObject([{ type: 'multiclass_nms' }]);
    expect(model.multiOutputs).toHaveLength(2);
  });

  test('ppocr_v4_rec is checked without a size', async () => {
    expect((await check({ files: modelFiles('ppocr_v4_rec') })).ok).toBe(true);
  });

  test('ppocr_v4_det refuses the weights of ppocr_v4_rec', async () => {
    const { 'inference.pdiparams': foreign } = modelFiles('ppocr_v4_rec');
    const files = { ...modelFiles('ppocr_v4_det'), 'inference.pdiparams': foreign };
    expect(await errorsOf(optimize({ files }))).toMatchObject([{ id: 'params-mismatch' }]);
  });

  test('custom_op_gap names its op', async () => {
    const errors = await errorsOf(optimize({ files: modelFiles('custom_op_gap') }));
    expect(errors[0]).toMatchObject({
      id: 'unsupported-op',
      op: 'gap',
      hint: expect.stringContaining('allowOp: ["gap"]'),
    });
  });

  test('slanet_table converts when it is cut as its diagnostic says', async () => {
    const input = { files: withGeneratedWeights('slanet_table', 1) };
    const inputShape = [1, 3, 96, 96];
    const { op, hint } = (await errorsOf(optimize(input, { inputShape }))).find(({ id }) => id === 'control-flow');
    expect(op).toBe('while');
    const outputs = JSON.parse(/outputs: (\[.*?\]) \}/.exec(hint)[1]);
    expect((await optimize(input, { inputShape, outputs })).report.after.opCounts).toHaveProperty('conv2d');
  });

  test('pir_ifelse names its branch', async () => {
    const errors = await errorsOf(optimize({ files: withGeneratedWeights('pir_ifelse', 1) }));
    expect(errors).toContainEqual(expect.objectContaining({ id: 'control-flow', op: 'if' }));
  });
});
