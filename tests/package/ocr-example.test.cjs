const { cli, filesOf } = require('../support/index.cjs');
const { usePages, useProjects } = require('../support/project.cjs');
const toy = require('../support/toy-ocr.cjs');

const newProject = useProjects();
const open = usePages();

/** Runs in the page: picks a PNG file of these pixels. */
async function choose({ width, height, data }) {
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext('2d').putImageData(new ImageData(Uint8ClampedArray.from(data), width), 0, 0);
  const transfer = new DataTransfer();
  transfer.items.add(new File([await canvas.convertToBlob()], 'page.png'));
  Object.assign(document.querySelector('input'), { files: transfer.files }).dispatchEvent(new Event('change'));
}

test('the OCR example converts its models, and reads a picture on Paddle.js', async () => {
  const project = newProject();
  project.copy('examples/ocr', 'ocr');
  project.write(filesOf(toy.detector(640, 640)), 'ocr/ch_PP-OCRv4_det_infer');
  project.write(filesOf(toy.recognizer()), 'ocr/ch_PP-OCRv4_rec_infer');
  project.write({ 'ocr/ppocr_keys_v1.txt': toy.CHARACTERS.join('\n') });
  const { scripts } = require('../../examples/ocr/package.json');
  for (const script of [scripts.detector, scripts.recognizer]) {
    const words = script.split(' ').slice(1);
    expect(cli(...words.map((word) => (/^[a-z]/.test(word) ? project.path('ocr', word) : word))).status).toBe(0);
  }
  await project.buildWithVite('ocr');

  const page = await open(await project.serve('ocr/dist', '/'));
  await page.locator('input:enabled').waitFor({ timeout: 120_000 });
  const picture = toy.pageOf(320, 128, [
    ['RGB', 60, 30, 10],
    ['BGRRGBBRGGRBRGBB', 160, 100],
  ]);
  await page.evaluate(choose, { ...picture, data: [...picture.data] });
  expect(await page.locator('output:not(:empty)').textContent({ timeout: 120_000 })).toMatch(
    /^RGB\n+BGRRGBBRGGRBRGBB$/,
  );
});
