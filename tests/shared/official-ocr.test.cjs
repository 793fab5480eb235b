// @paddlejs-models/ocr, as published, on real models at full size. It takes minutes, so only `npm run test:ocr-package` runs it.
const { join } = require('node:path');
const { optimize } = require('../../dist/node.cjs');
const { describeShared, readFolder, shared } = require('../support/index.cjs');
const { openRuntime } = require('../support/runtime.cjs');

async function converted(name, inputShape) {
  const files = readFolder(join(shared, 'models/paddle', name));
  delete files['reference.onnx'];
  return (await optimize({ files }, { inputShape, oldRuntime: true })).files;
}

async function readsLine() {
  const text = 'Paddle 2468';
  const folders = {
    det: await converted('ppocr_v4_det', [1, 3, 960, 960]),
    rec: await converted('ppocr_v4_rec', [1, 3, 32, 320]),
  };
  const runtime = await openRuntime();
  const { answer, errors } = await runtime
    .runPackage(
      'ocr',
      folders,
      async ({ ocr }, picture) => {
        // The package warms both models up at once, through one buffer. If the recognizer shrinks that while the detector's
        // answer is awaited, as it is for a minute without a GPU, Chromium drops the context. So the detector arrives last.
        window.env.set('fetch', async (url, { type }) => {
          while (url.includes('/det/') && window.outputs.length === 0) await new Promise((go) => setTimeout(go, 100));
          const response = await fetch(url);
          return type === 'arrayBuffer' ? response.arrayBuffer() : response.json();
        });
        await ocr.init(`${location.origin}/det/`, `${location.origin}/rec/`);
        return ocr.recognize(picture);
      },
      { side: 960, grey: 255, text },
    )
    .finally(runtime.close);
  expect(errors).toEqual([]);
  // The package never looks at the last class, which is the space.
  expect(answer.text).toEqual([text.replace(' ', '')]);
}

describeShared('the official OCR package', () => {
  (process.env.OCR_PACKAGE ? test : test.skip)('reads a printed line from our PP-OCRv4', readsLine, 1_800_000);
});
