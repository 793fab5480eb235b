const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { TOLERANCE, describeShared, difference, errorsOf, readFolder, shared } = require('../support/index.cjs');
const { expectAgreement, exportOnnx, runOnnx } = require('../support/onnx-runtime.cjs');
const { generateWeights, randomTensor } = require('../support/paddle-weights.cjs');

const modelIn = (folder) => ({ files: readFolder(join(shared, 'models', folder)) });

/** Printed text, repeated to fill the shape: text detectors answer zero to anything else. */
function printedText(shape) {
  const file = readFileSync(join(shared, 'referee/text.pgm'));
  const [width, height] = file.toString('latin1', 0, 40).split(/\s+/).slice(1, 3).map(Number);
  const pixels = file.subarray(-width * height);
  const { data } = randomTensor(shape, 0);
  const pixelAt = (i) => pixels[((Math.floor(i / shape[3]) % shape[2]) % height) * width + ((i % shape[3]) % width)];
  return { shape, data: data.map((_, i) => pixelAt(i) / 127.5 - 1) };
}

describeShared('ONNX exports of real models', () => {
  // The limits are what Paddle2ONNX followed by onnxslim leaves.
  test.each([
    ['ppocr_cls_v2', 179, [1, 3, 48, 192], [2, 3, 48, 96]],
    ['ppocr_v3_det', 230, [1, 3, 96, 160], [2, 3, 64, 96]],
    ['ppocr_v4_det', 326, [1, 3, 96, 160], [2, 3, 64, 96]],
    ['ppocr_v4_rec', 393, [1, 3, 48, 160], [2, 3, 48, 64]],
  ])("%s agrees with Paddle2ONNX's export, in a fifth fewer than %i nodes", async (name, limit, ...shapes) => {
    const input = modelIn(`paddle/${name}`);
    const { model, report } = await exportOnnx(input);
    expect(report.after.ops).toBeLessThanOrEqual(0.8 * limit);
    const inputs = shapes.map((shape) => [printedText(shape)]);
    const reference = await runOnnx(input.files['reference.onnx'], inputs);
    const { runs } = await runOnnx(model, inputs);
    reference.runs.forEach(([expected], i) => {
      expect(runs[i]).toMatchObject([{ name: expected.name, shape: expected.shape }]);
      expect(expected.data.some((value) => value > 0.5)).toBe(true);
      expect(difference(expected.data, runs[i][0].data)).toBeLessThan(TOLERANCE);
    });
  });

  test.each(
    [
      ['paddle/blazeface_v1', [1, 3, 128, 128]],
      ['paddle/facemask_ssd', [1, 3, 260, 260]],
      ['paddle/gesture_rec', [1, 3, 224, 224]],
      ['paddle/mtcnn_onet', [2, 3, 48, 48]],
      ['paddle/pir_lcnet_x0_25_textline', [1, 3, 80, 160]],
      ['paddle/ppocr_det_mobile_v2', [1, 3, 64, 96], { sampleOf: printedText, inputShape: [1, 3, 64, 96] }],
      ['paddlejs/humanseg_v1_2020', [1, 3, 192, 192]],
      ['paddlejs/mnist_inline', [1, 1, 28, 28]],
      ['paddlejs/ocr_det_mobile_v2', [1, 3, 64, 96], { sampleOf: printedText, inputShape: [1, 3, 64, 96] }],
      ['paddlejs/ocr_v3_rec', [1, 3, 48, 320], { sampleOf: printedText }],
      ['paddlejs/tinyyolo_face', [1, 3, 320, 320]],
    ].map(([folder, shape, options = {}]) => [folder, shape, options]),
  )('%s agrees with the evaluator', async (folder, shape, options) => {
    await expectAgreement(modelIn(folder), { shapes: [shape], tolerance: TOLERANCE, ...options });
  });

  test.each([
    ['ppocr_v2_rec', [1, 3, 32, 100], [2, 3, 32, 100]],
    ['ppocr_v3_rec', [1, 3, 48, 64], [2, 3, 48, 32]],
    ['pir_ppocr_v5_mobile_det', [1, 3, 64, 32], [2, 3, 32, 32]],
    ['pir_ppocr_v5_mobile_rec', [1, 3, 48, 64], [2, 3, 48, 32]],
  ])('%s, with made-up weights, agrees with the evaluator at two sizes', async (name, ...shapes) => {
    const { files } = modelIn(`graph-only/${name}`);
    const graph = files['inference.json'] ?? files['inference.pdmodel'];
    const input = { files: { ...files, 'inference.pdiparams': generateWeights(graph) } };
    await expectAgreement(input, { shapes, tolerance: TOLERANCE });
  });

  test('a custom op is named', async () => {
    expect(await errorsOf(exportOnnx(modelIn('paddle/custom_op_gap')))).toMatchObject([
      { id: 'unsupported-op', op: 'gap' },
    ]);
  });
});
