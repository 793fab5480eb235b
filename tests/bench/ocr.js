// Accuracy and time of `openOcr` beside PaddleOCR.js and tesseract.js, in Chromium, on the same drawn pictures.
// Needs ../shared. Names on the command line choose pictures.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { optimize } from 'paddlejs-opt';
import { run, stop } from '../../scripts/shell.js';
import { cached } from '../../scripts/toolchain.js';
import drawn from '../support/drawn-pages.cjs';
import support from '../support/index.cjs';
import runPage from '../support/run-page.cjs';
import { shared } from './measure.js';

const PEERS = ['@paddleocr/paddleocr-js@0.4.2', 'tesseract.js@7.0.0', '@tesseract.js-data/eng@1.0.0'];
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(drawn.PAGES);
for (const name of names) if (!drawn.PAGES[name]) stop(`The pictures are: ${Object.keys(drawn.PAGES).join(', ')}.`);

// The peers are large, so they go into the toolchain's cache, and only for those who run this.
const peers = cached('ocr-peers', PEERS.join(), (prefix) =>
  run('npm', [
    'install',
    '--prefix',
    prefix,
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
    ...PEERS,
  ]),
);
const fileOf = (path) => readFileSync(join(peers, 'node_modules', path));
const filesOf = (folder, pattern) =>
  readdirSync(join(peers, 'node_modules', folder))
    .filter((name) => pattern.test(name))
    .map((name) => [name, fileOf(join(folder, name))]);

const labels = readFileSync(join(shared, 'models/ppocr_v6_keys.txt'), 'utf8').replace(/\n$/, '').split('\n');
async function converted(role, precision) {
  const files = support.readFolder(join(shared, `models/onnx/ppocr_v6_small_${role}`));
  const options = { format: 'onnx', precision, ...(role === 'rec' && { labels }) };
  return (await optimize({ files }, options)).files['model.onnx'];
}

/** PaddleOCR.js takes a model as a tar, with its settings. */
function tarOf(name, onnx, step, PostProcess) {
  const normalize = { mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225], scale: '1./255.', order: 'hwc' };
  const PreProcess = { transform_ops: [step, ...(name === 'det' ? [{ NormalizeImage: normalize }] : [])] };
  const folder = mkdtempSync(join(tmpdir(), 'bench-ocr-'));
  writeFileSync(join(folder, 'inference.onnx'), onnx);
  writeFileSync(
    join(folder, 'inference.yml'),
    JSON.stringify({ Global: { model_name: name }, PreProcess, PostProcess }),
  );
  const flags = ['--format=ustar', '-cf', '-', 'inference.onnx', 'inference.yml'];
  const tar = execFileSync('tar', flags, { cwd: folder, maxBuffer: Infinity });
  rmSync(folder, { recursive: true });
  return tar;
}

const models = {};
for (const precision of ['f32', 'int8']) {
  for (const role of ['det', 'rec']) models[`${role}-${precision}.onnx`] = await converted(role, precision);
}
const stdin = { contents: "export { PaddleOCR } from '@paddleocr/paddleocr-js'", resolveDir: peers };
const bundling = { bundle: true, format: 'esm', external: ['fs', 'path', 'crypto'], write: false, logLevel: 'error' };
const boxes = { name: 'DBPostProcess', thresh: 0.3, box_thresh: 0.6, max_candidates: 1000, unclip_ratio: 1.5 };
const characters = { name: 'CTCLabelDecode', character_dict: labels };

const pages = await runPage.openRunPages();
const url = pages.serve({
  ...models,
  'det.tar': tarOf('det', models['det-f32.onnx'], { DetResizeForTest: { resize_long: 960 } }, boxes),
  'rec.tar': tarOf('rec', models['rec-f32.onnx'], { RecResizeImg: { image_shape: [3, 48, 320] } }, characters),
  'paddleocr.js': buildSync({ stdin, ...bundling }).outputFiles[0].contents,
  'tesseract.js': fileOf('tesseract.js/dist/tesseract.esm.min.js'),
  'worker.js': fileOf('tesseract.js/dist/worker.min.js'),
  'eng.traineddata.gz': fileOf('@tesseract.js-data/eng/4.0.0_best_int/eng.traineddata.gz'),
  ...Object.fromEntries(filesOf('onnxruntime-web/dist', /^ort-wasm/)),
  ...Object.fromEntries(filesOf('tesseract.js-core', /lstm\.wasm\.js$/)),
});

// These run in the page, and leave `read`, which takes a canvas and gives its text. The page is not isolated, so each has one thread.
async function openOurs({ url, precision }) {
  const { openOcr, pageText } = globalThis.run;
  const models = { detector: `${url}det-${precision}.onnx`, recognizer: `${url}rec-${precision}.onnx` };
  const ocr = await openOcr(models);
  globalThis.read = async (canvas) => pageText(await ocr.read(canvas));
}

async function openPaddleOcr({ url }) {
  const { PaddleOCR } = await import(`${url}paddleocr.js`);
  const ocr = await PaddleOCR.create({
    textDetectionModelName: 'det',
    textDetectionModelAsset: { url: `${url}det.tar` },
    textRecognitionModelName: 'rec',
    textRecognitionModelAsset: { url: `${url}rec.tar` },
    ortOptions: { backend: 'wasm', wasmPaths: url, numThreads: 1 },
  });
  const limits = {
    textDetLimitSideLen: 960,
    textDetLimitType: 'max',
    textDetUnclipRatio: 1.5,
    textRecScoreThresh: 0.5,
  };
  globalThis.read = async (canvas) => (await ocr.predict(canvas, limits))[0].items.map(({ text }) => text).join('\n');
}

async function openTesseract({ url }) {
  const { createWorker } = (await import(`${url}tesseract.js`)).default;
  const folder = new URL(url, globalThis.location).href;
  const worker = await createWorker('eng', 1, { workerPath: `${folder}worker.js`, corePath: folder, langPath: folder });
  globalThis.read = async (canvas) => (await worker.recognize(canvas)).data.text;
}

async function timeReading(look) {
  const { pixels, words } = globalThis.drawPage(look);
  const canvas = Object.assign(globalThis.document.createElement('canvas'), {
    width: pixels.width,
    height: pixels.height,
  });
  canvas.getContext('2d', { willReadFrequently: true }).putImageData(pixels, 0, 0);
  const start = performance.now();
  const text = await globalThis.read(canvas);
  return { ms: performance.now() - start, text, truth: words.map((word) => word.text).join('') };
}

const READERS = {
  '`openOcr`': [openOurs, 'f32'],
  '`openOcr`, int8': [openOurs, 'int8'],
  'PaddleOCR.js': [openPaddleOcr],
  'tesseract.js': [openTesseract],
};
const WARM_UP = { layout: 'receipt', size: 20, canvas: [360, 200] };
const rows = names.map((name) => [`${name}, ${drawn.PAGES[name].canvas.join(' by ')}`]);
for (const [open, precision] of Object.values(READERS)) {
  const page = await pages.open();
  await page.evaluate(`globalThis.drawPage = ${drawn.drawPage}; 0`);
  await page.evaluate(open, { url, precision });
  await page.evaluate(timeReading, WARM_UP);
  for (const [i, name] of names.entries()) {
    const { ms, text, truth } = await page.evaluate(timeReading, { seed: 1000 * name.length, ...drawn.PAGES[name] });
    rows[i].push(`${(100 * drawn.errorRate(truth, text)).toFixed(1)}% in ${(ms / 1000).toFixed(2)} s`);
  }
  await page.close();
}
await pages.close();

const heading = ['Picture', ...Object.keys(READERS)];
for (const row of [heading, heading.map(() => '---'), ...rows]) console.log(`| ${row.join(' | ')} |`);
