// Start-up, prediction time and memory of `openModel` on the two runtimes, in Chromium. Needs ../shared.
import { join } from 'node:path';
import { optimize } from 'paddlejs-opt';
import support from '../support/index.cjs';
import runPage from '../support/run-page.cjs';
import { watchHeaps } from './in-page.js';
import { median, shared } from './measure.js';

const MODELS = { ppocr_v4_det: [1, 3, 320, 320], ppocr_v4_rec: [1, 3, 48, 320] };
const BACK_ENDS = { 'Paddle.js': 'paddlejs', 'ONNX Runtime Web': 'onnxruntime' };

// Runs in the page.
async function measure({ url, runtime, ortUrl }) {
  const timeOf = async (work) => {
    const start = performance.now();
    await work();
    return performance.now() - start;
  };
  const options = { [runtime]: runtime === 'paddlejs' ? globalThis.core : await import(ortUrl) };
  let model;
  const startUp = await timeOf(async () => (model = await globalThis.run.openModel(url, options)));
  const input = new Float32Array(model.inputs[0].shape.reduce((count, size) => count * size)).map(Math.random);
  const predictions = [];
  while (predictions.length < 5) predictions.push(await timeOf(() => model.run(input)));
  return { startUp, predictions, bytes: globalThis.gpu.bytes() + globalThis.heapBytes() };
}

const pages = await runPage.openRunPages();
const ortUrl = pages.serveOrt();
console.log('| Model | Back end | Start-up, ms | Prediction, ms | Memory, MB |\n| --- | --- | --- | --- | --- |');
for (const [name, inputShape] of Object.entries(MODELS)) {
  const files = support.readFolder(join(shared, 'models/paddle', name));
  for (const [title, runtime] of Object.entries(BACK_ENDS)) {
    const format = runtime === 'paddlejs' ? 'paddlejs' : 'onnx';
    const converted = await optimize({ files }, { inputShape, format });
    const url = pages.serve(converted.files) + (format === 'onnx' ? 'model.onnx' : '');
    const page = await pages.open();
    await page.evaluate(watchHeaps);
    const { startUp, predictions, bytes } = await page.evaluate(measure, { url, runtime, ortUrl });
    await page.close();
    const figures = [startUp, median(predictions), bytes / 1e6].map(Math.round);
    console.log(`| \`${name}\` | ${title} | ${figures.join(' | ')} |`);
  }
}
await pages.close();
