const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { evaluate, optimize } = require('../../dist/node.cjs');
const { describeShared, readFolder, shared } = require('../support/index.cjs');
const { exportOnnx, runOnnx } = require('../support/onnx-runtime.cjs');

const WIDTH = 320;

/** Two printed lines, each 48 high. */
function printedText(top, height) {
  const pixels = readFileSync(join(shared, 'referee/text.pgm'))
    .subarray(-96 * WIDTH)
    .subarray(top * WIDTH);
  return Float32Array.from({ length: 3 * height * WIDTH }, (_, i) => pixels[i % (height * WIDTH)] / 127.5 - 1);
}

function charactersOf({ data, shape }) {
  const rows = Array.from({ length: shape.at(-2) }, (_, i) => data.subarray(i * shape.at(-1), (i + 1) * shape.at(-1)));
  const best = rows.map((row) => row.indexOf(Math.max(...row)));
  return best.filter((character, i) => character !== 0 && character !== best[i - 1]);
}

const cases = [
  ['f16', 0.52, false],
  ['int8', 0.35, false],
  ['int8', 0.35, true],
];

describeShared('narrow weights on printed text', () => {
  /** Gives a function for the answers of the source model and of the packed one. */
  async function packed(folder, height, precision, share, withSample) {
    const source = { files: readFolder(join(shared, 'models', folder)) };
    const inputShape = [1, 3, height, WIDTH];
    const { files, report } = await optimize(source, {
      inputShape,
      precision,
      sample: withSample ? printedText(0, height) : undefined,
    });
    expect(report.precision.bytes / report.precision.f32Bytes).toBeLessThanOrEqual(share);
    return (sample) =>
      Promise.all([source, { files }].map(async (input) => (await evaluate(input, { inputShape, sample })).outputs[0]));
  }

  test.each(cases)('%s in %d of the size (sample: %s) reads the same characters', async (...settings) => {
    const answers = await packed('paddlejs/ocr_v3_rec', 48, ...settings);
    for (const top of [0, 48]) {
      const [expected, actual] = (await answers(printedText(top, 48))).map(charactersOf);
      expect(expected.length).toBeGreaterThan(5);
      expect(actual).toEqual(expected);
    }
  });

  test.each(cases)('%s in %d of the size (sample: %s) detects the same pixels', async (...settings) => {
    const answers = await packed('paddle/ppocr_v4_det', 96, ...settings);
    const [expected, actual] = (await answers(printedText(0, 96))).map(({ data }) => Array.from(data, (p) => p > 0.3));
    expect(expected.filter(Boolean).length).toBeGreaterThan(1000);
    expect(expected.filter((isText, i) => isText === actual[i]).length / expected.length).toBeGreaterThanOrEqual(0.995);
  });

  test.each(cases.slice(0, 2))('ONNX at %s in %d of the size reads the same characters', async (precision, share) => {
    const files = readFolder(join(shared, 'models/paddle/ppocr_v4_rec'));
    const { model } = await exportOnnx({ files }, { precision });
    expect(model.length / (await exportOnnx({ files })).model.length).toBeLessThanOrEqual(share);

    const lines = [0, 48].map((top) => [{ shape: [1, 3, 48, WIDTH], data: printedText(top, 48) }]);
    const read = async (file) => (await runOnnx(file, lines)).runs.map(([scores]) => charactersOf(scores));
    const expected = await read(files['reference.onnx']);
    expect(expected.flat().length).toBeGreaterThan(10);
    expect(await read(model)).toEqual(expected);
  });
});
