// `npm run web:screenshots`: takes the real models of ../shared through the page, as a new user would, and saves what
// they would see in build/screenshots. It also renews docs/page.png. DICTIONARY names PaddleOCR's ppocr_keys_v1.txt,
// and ZOO a folder that holds ppyolo_tiny with its weights.
const { join } = require('node:path');
const { root, shared } = require('../support/index.cjs');
const { visitInEachTest } = require('../support/web-page.cjs');

const { DICTIONARY, ZOO } = process.env;
const visit = visitInEachTest();
const SCREENS = { desktop: { width: 1280, height: 860 }, phone: { width: 390, height: 844 } };
const paddleModel = (name) => join(shared, 'models/paddle', name);

/** On both screens, in both languages. A change of language runs a trial again, which `settle` waits for. */
async function photograph(name, settle = () => {}) {
  for (const language of ['en', 'zh']) {
    await settle();
    for (const [screen, size] of Object.entries(SCREENS)) {
      await visit.page.setViewportSize(size);
      const path = join(root, `build/screenshots/${name}-${screen}-${language}.png`);
      await visit.page.screenshot({ path, fullPage: true });
    }
    if (language === 'zh') await visit.page.locator('#tab-overview').evaluateAll((tabs) => tabs[0]?.click());
    await visit.page.locator('#language').click();
  }
}

test('blazeface_v1 draws boxes', async () => {
  await visit.dropPaths(paddleModel('blazeface_v1'));
  await photograph('blazeface-question');
  await visit.click('Optimize');
  await photograph('blazeface', () => visit.tryIt());
  expect(await visit.tryIt()).toMatch(/Class 1[^]*The answers agree/);
}, 900_000);

test('the two PP-OCRv4 models read text', async () => {
  await visit.open({ viewport: SCREENS.desktop });
  await visit.dropPaths(paddleModel('ppocr_v4_det'), paddleModel('ppocr_v4_rec'), DICTIONARY);
  // Without a GPU, one reading takes minutes.
  visit.page.setDefaultTimeout(600_000);
  expect(await visit.tryIt()).toMatch(/Paddle ?42[^]*Both read the same text/);
  await visit.page.locator('#tab-trial').blur();
  await visit.page.screenshot({ path: join(root, 'docs/page.png') });
  await photograph('ocr', () => visit.tryIt());
}, 900_000);

test('ppyolo_tiny is downloaded', async () => {
  await visit.dropPaths(join(ZOO, 'ppyolo_tiny'));
  await photograph('ppyolo-question', () => visit.page.locator('.panes:not(:has(.pane-status))').waitFor());
  expect(await visit.click('Optimize')).toBe('done');
  expect(await visit.download()).toHaveProperty(['model.json']);
  await photograph('ppyolo');
});
