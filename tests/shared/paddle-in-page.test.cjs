// A page converts a PaddleOCR model and reads text with it, with no server doing any of the work.
const { join } = require('node:path');
const { describeShared, root, shared } = require('../support/index.cjs');
const { modelFiles, referenceAnswer } = require('../support/paddle-shared.cjs');
const { printedText } = require('../support/printed-text.cjs');
const { launchChromium } = require('../support/runtime.cjs');

const ORIGIN = 'http://localhost';
const SHAPE = [1, 3, 48, 320];

// Runs in the page.
async function convertAndRead({ inputShape, input }) {
  const [{ optimize }, { expandModel }] = await Promise.all([import('/dist/browser.js'), import('/dist/loader.js')]);
  const download = async (name) => [name, await (await fetch(`/model/${name}`)).arrayBuffer()];
  const files = Object.fromEntries(await Promise.all(['inference.pdmodel', 'inference.pdiparams'].map(download)));
  const { model, files: output } = await optimize({ files }, { inputShape });
  const chunks = Array.from({ length: model.chunkNum }, (_, i) => output[`chunk_${i + 1}.dat`]);
  const runner = new window.paddlejs.core.Runner(expandModel(model, chunks));
  await runner.init();
  return Array.from(await runner.predictWithFeed(input));
}

// CTC decoding: the likeliest class of each step, without repeats and without the blank, which is class 0.
function charactersOf(scores, classes) {
  const best = Array.from({ length: scores.length / classes }, (_, step) => {
    const row = scores.slice(step * classes, (step + 1) * classes);
    return row.indexOf(Math.max(...row));
  });
  return best.filter((character, step) => character !== 0 && character !== best[step - 1]);
}

async function openPage(browser) {
  const page = await browser.newPage();
  const folders = { dist: join(root, 'dist'), model: join(shared, 'models/paddle/ppocr_v4_rec') };
  await page.route(`${ORIGIN}/**`, (route) => {
    const [, folder, name] = new URL(route.request().url()).pathname.split('/');
    return route.fulfill(name ? { path: join(folders[folder], name) } : { contentType: 'text/html', body: '' });
  });
  await page.goto(`${ORIGIN}/`);
  for (const name of ['@paddlejs/paddlejs-core', '@paddlejs/paddlejs-backend-webgl']) {
    await page.addScriptTag({ path: require.resolve(name) });
  }
  return page;
}

describeShared('in a page', () => {
  test('ppocr_v4_rec converts, and reads what its reference reads', async () => {
    const { data, shape } = await referenceAnswer(modelFiles('ppocr_v4_rec'), SHAPE);
    const expected = charactersOf(Array.from(data), shape.at(-1));
    expect(expected.length).toBeGreaterThan(5);

    const browser = await launchChromium();
    try {
      const page = await openPage(browser);
      const scores = await page.evaluate(convertAndRead, { inputShape: SHAPE, input: Array.from(printedText(SHAPE)) });
      expect(charactersOf(scores, shape.at(-1))).toEqual(expected);
    } finally {
      await browser.close();
    }
  });
});
