// What ONNX Runtime Web needs of its caller: turns on WebGPU, its proxy worker, half floats, and inputs with defaults.
const { optimize } = require('../../dist/node.cjs');
const { openModel } = require('../../dist/run.cjs');
const { onnxFile, reals } = require('../support/onnx-model.cjs');
const { openRunPages } = require('../support/run-page.cjs');
const toy = require('../support/toy-ocr.cjs');

let pages;
beforeAll(async () => {
  pages = await openRunPages(undefined, ['--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader']);
});
afterAll(() => pages.close());

const urlOf = (file) => `${pages.serve({ 'model.onnx': file })}model.onnx`;
const converted = async (source, options) =>
  urlOf((await optimize(source, { format: 'onnx', ...options })).files['model.onnx']);

/** `prepare` runs in the page before the runtime loads. */
async function pageWithOrt(build, prepare = () => {}) {
  const page = await pages.open();
  await page.evaluate(prepare);
  await page.evaluate(async (url) => void (window.ort = await import(url)), pages.serveOrt(build));
  return page;
}

// Runs in the page. Gives the first output of each run, or the message of its failure.
async function runEach({ url, inputs }) {
  const model = await window.run.openModel(url, { onnxruntime: window.ort });
  const answers = inputs.map((each) =>
    model.run(each).then(
      ({ outputs }) => [...outputs[0].data],
      ({ name, message }) => `${name}: ${message}`,
    ),
  );
  return { inputs: model.inputs, optionalInputs: model.optionalInputs, answers: await Promise.all(answers) };
}

const withGain = onnxFile({
  inputs: { gain: { shape: [1] }, x: { shape: [2] }, offset: { shape: ['n'] } },
  weights: { gain: reals(2), offset: reals(10) },
  nodes: [
    ['Mul', ['x', 'gain'], 'scaled'],
    ['Add', ['scaled', 'offset'], 'y'],
  ],
  outputs: { y: {} },
});

describe.each([
  ['on WebGPU', 'webgpu', { executionProviders: ['webgpu'] }, false],
  ['in its proxy worker', 'wasm', {}, true],
])('%s', (_, build, sessionOptions, proxy) => {
  let page;
  beforeAll(async () => {
    page = await pageWithOrt(build);
    await page.evaluate((proxy) => void (window.ort.env.wasm.proxy = proxy), proxy);
  });
  afterAll(() => page.close());

  test('two readers open at once, and read at once', async () => {
    const models = {
      detector: await converted(toy.detector(64, 128)),
      recognizer: await converted(toy.recognizer(), { labels: toy.CHARACTERS }),
    };
    const pictures = ['RGB', 'BBG', 'GR'].map((text) => toy.pageOf(128, 64, [[text, 60, 30]]));
    const texts = await page.evaluate(
      async ({ models, pictures, sessionOptions }) => {
        const open = () => window.run.openOcr(models, { onnxruntime: window.ort, sessionOptions });
        const readers = await Promise.all([open(), open()]);
        const readings = readers.flatMap((ocr) => pictures.map((picture) => ocr.read(picture)));
        await Promise.all(readers.map((ocr) => ocr.dispose()));
        return (await Promise.all(readings)).flat().map(({ text }) => text);
      },
      { models, pictures, sessionOptions },
    );
    expect(texts).toEqual(['RGB', 'BBG', 'GR', 'RGB', 'BBG', 'GR']);
    expect(page.errors).toEqual([]);
  });

  test('an input with a default value may be given or left out', async () => {
    const x = [1, 2];
    const inputs = [x, { x, gain: [3] }, { x }, { x, offset: [0, 1] }, { x, gain: [0], offset: [5] }, { x, gain: x }];
    expect(await page.evaluate(runEach, { url: urlOf(withGain), inputs })).toEqual({
      inputs: [{ name: 'x', dtype: 'float32', shape: [2] }],
      optionalInputs: [
        { name: 'gain', dtype: 'float32', shape: [1] },
        { name: 'offset', dtype: 'float32', shape: [-1] },
      ],
      answers: [[12, 14], [13, 16], [12, 14], [2, 5], [5, 5], expect.stringMatching(/^UsageError.*"gain" is \[1\]/)],
    });
  });
});

const casting = (from, to, code, shape = [3]) =>
  onnxFile({
    inputs: { x: { dtype: from, shape } },
    nodes: [['Cast', 'x', 'y', { to: code }]],
    outputs: { y: { dtype: to } },
  });

test.each([
  ['with', () => {}],
  ['without', () => void delete window.Float16Array],
])('half floats go in and come out as numbers, %s Float16Array', async (_, prepare) => {
  const page = await pageWithOrt('wasm', prepare);
  for (const file of [casting('float16', 'float32', 1), casting('float32', 'float16', 10)]) {
    const { answers } = await page.evaluate(runEach, { url: urlOf(file), inputs: [[0.1, -2049, Infinity]] });
    expect(answers).toEqual([[0.0999755859375, -2048, Infinity]]);
  }
  await page.close();
});

describe('in its plain build', () => {
  let page;
  beforeAll(async () => void (page = await pageWithOrt('wasm')));

  test('a size that is written as -1 is open', async () => {
    const url = urlOf(casting('float32', 'float32', 1, [-1, 2]));
    expect(await page.evaluate(runEach, { url, inputs: [[1, 2, 3, 4]] })).toMatchObject({
      inputs: [{ shape: [-1, 2] }],
      answers: [[1, 2, 3, 4]],
    });
  });

  test('an input of bytes takes nothing else, as on the CPU', async () => {
    const file = casting('uint8', 'float32', 1, [2]);
    const misfits = [-1.5, 300, 0.5, NaN];
    const inputs = [[0, 255], ...misfits.map((value) => [1, value])];
    const { answers } = await page.evaluate(runEach, { url: urlOf(file), inputs });
    expect(answers).toEqual([[0, 255], ...misfits.map((value) => expect.stringContaining(`0 to 255, not ${value}.`))]);
    const onCpu = await openModel({ files: { 'model.onnx': file } });
    await expect(onCpu.run([1, 300])).rejects.toMatchObject({ name: 'UsageError' });
  });

  test('a page in place of the file is named as no model', () =>
    expect(page.evaluate(runEach, { url: urlOf('<!doctype html>'), inputs: [] })).rejects.toThrow('not an ONNX model'));
});
