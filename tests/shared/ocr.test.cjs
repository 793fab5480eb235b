// Real models read small pictures whose text is known.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { PNG } = require('pngjs');
const { optimize } = require('../../dist/node.cjs');
const { openOcr, pageText } = require('../../dist/run.cjs');
const { drawPage, errorRate } = require('../support/drawn-pages.cjs');
const { describeShared, readFolder, shared } = require('../support/index.cjs');
const { modelFiles } = require('../support/paddle-shared.cjs');
const { openRunPages } = require('../support/run-page.cjs');

const asItIs = (name) => ({ files: readFolder(join(shared, 'models/onnx', name)) });
const faultOf = (name) => PNG.sync.read(readFileSync(join(shared, 'faults', name, 'picture.png')));
const NOTES = 'pencil rocket silver basket candle apples window garden'
  .split(' ')
  .map((word, i) => `Note ${31 + i} ${word}`);

let pages, page;

async function drawn(look) {
  const draw = `(({ pixels: { width, height, data }, words }) => ({ width, height, data, words }))((${drawPage})(${JSON.stringify(look)}))`;
  const { words, ...picture } = await page.evaluate(draw);
  return { picture, words };
}

function isPlaced({ text, center }, words) {
  const isAround = (box, axis) =>
    box.some((corner) => corner[axis] <= center[axis]) && box.some((corner) => corner[axis] >= center[axis]);
  return words.some((word) => word.text === text && isAround(word.box, 0) && isAround(word.box, 1));
}

describeShared('OCR', () => {
  beforeAll(async () => {
    pages = await openRunPages();
    page = await pages.open();
  });
  afterAll(() => pages.close());

  describe('PP-OCRv6, unconverted and without labels', () => {
    let ocr;
    beforeAll(async () => {
      ocr = await openOcr({ detector: asItIs('ppocr_v6_small_det'), recognizer: asItIs('ppocr_v6_small_rec') });
    });
    afterAll(() => ocr.dispose());

    test.each([
      { layout: 'table', size: 16, canvas: [400, 140], angle: 180 },
      { layout: 'receipt', size: 18, canvas: [190, 320], angle: -84, noise: 8 },
      { layout: 'columns', size: 14, canvas: [460, 140], ink: '#ccc', ground: '#222' },
      { layout: 'poster', size: 12, canvas: [1200, 700] },
    ])('%j', async (look) => {
      const { picture, words } = await drawn(look);
      const lines = await ocr.read(picture);
      expect(errorRate(words.map(({ text }) => text).join(''), pageText(lines))).toBeLessThanOrEqual(0.01);
      const found = lines.flatMap((line) => line.words);
      expect(words.filter((word) => isPlaced(word, found)).length).toBeGreaterThanOrEqual(0.9 * words.length);
      expect(Math.cos(((lines[0].angle - (look.angle ?? 0)) * Math.PI) / 180)).toBeGreaterThan(0.998);
    });

    test('a long screenshot, and white text on a transparent ground', async () => {
      expect((await ocr.read(faultOf('long-screenshot'))).map(({ text }) => text)).toEqual(NOTES);
      expect(pageText(await ocr.read(faultOf('white-text-on-transparent')))).toBe('Level 7 cleared');
    });
  });

  describe('PP-OCRv4 of fixed sizes, for Paddle.js', () => {
    const models = {};
    beforeAll(async () => {
      const labels = readFileSync(join(shared, 'models/ppocr_keys_v1.txt'), 'utf8').split('\n');
      const converted = async (name, options) => ({
        files: (await optimize({ files: modelFiles(name) }, options)).files,
      });
      models.detector = await converted('ppocr_v4_det', { inputShape: [1, 3, 160, 160] });
      models.recognizer = await converted('ppocr_v4_rec', { inputShape: [1, 3, 48, 320], labels });
    });

    test('a long screenshot, on the CPU', async () => {
      const ocr = await openOcr(models);
      expect((await ocr.read(faultOf('long-screenshot'))).map(({ text }) => text)).toEqual(NOTES);
      await ocr.dispose();
    });

    test.each([
      ['lines', () => ({ files: modelFiles('ppocr_cls_v2') })],
      ['pages', () => asItIs('page_orientation')],
    ])('a page that is upside down, with a classifier of %s', async (_, classifier) => {
      const { picture, words } = await drawn({ layout: 'receipt', size: 18, canvas: [300, 150], angle: 180 });
      const ocr = await openOcr({ ...models, classifier: classifier() });
      expect(errorRate(words.map(({ text }) => text).join(''), pageText(await ocr.read(picture)))).toBeLessThan(0.03);
      await ocr.dispose();
    });

    test('a small picture, in WebGL', async () => {
      const urls = Object.fromEntries(Object.entries(models).map(([role, { files }]) => [role, pages.serve(files)]));
      const url = pages.serve({ png: readFileSync(join(shared, 'faults/white-text-on-transparent/picture.png')) });
      async function read({ urls, url }) {
        const ocr = await window.run.openOcr(urls, { paddlejs: window.core });
        return window.run.pageText(await ocr.read(await createImageBitmap(await (await fetch(`${url}png`)).blob())));
      }
      expect(await page.evaluate(read, { urls, url })).toBe('Level 7 cleared');
    }, 300_000);
  });
});
