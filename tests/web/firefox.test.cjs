// Drop, convert and download in Firefox. `npm run test:firefox` runs it, as few machines have that browser.
const { execFileSync } = require('node:child_process');
const { firefox } = require('playwright-core');
const { SMALL } = require('../support/web-models.cjs');
const { visitInEachTest } = require('../support/web-page.cjs');

const { FIREFOX } = process.env;

(FIREFOX ? describe : describe.skip)('in Firefox', () => {
  const executablePath = () => execFileSync('which', [FIREFOX], { encoding: 'utf8' }).trim();
  // This channel drives a stock Firefox, through WebDriver BiDi.
  const visit = visitInEachTest(() => firefox.launch({ channel: 'moz-firefox', executablePath: executablePath() }));

  test('dropped files are converted, tried and downloaded', async () => {
    const files = Object.entries(SMALL).map(([name, content]) => [name, [...Buffer.from(content)]]);
    // Nothing outside Firefox can start a drag, so the page makes the event.
    await visit.page.evaluate((files) => {
      const dataTransfer = new DataTransfer();
      for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      dispatchEvent(new DragEvent('drop', { dataTransfer }));
    }, files);
    expect(await visit.settled()).toBe('done');
    await visit.expectSameAsCommandLine('model-opt', SMALL);
    await visit.choose('ONNX');
    await visit.expectSameAsCommandLine('model.onnx', SMALL);
    expect(await visit.tryIt()).toContain('The answers agree');
  });
});
