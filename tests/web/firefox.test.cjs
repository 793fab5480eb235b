// Drop, convert and download in Firefox. `npm run test:firefox` runs it, as few machines have that browser.
const { statSync } = require('node:fs');
const { join } = require('node:path');
const { setTimeout: pause } = require('node:timers/promises');
const { scratchFolder } = require('../support/index.cjs');
const { launchFirefox } = require('../support/web-firefox.cjs');
const { SMALL } = require('../support/web-models.cjs');
const { filesInDownload, filesWrittenBy, serveSite } = require('../support/web-site.cjs');

const { FIREFOX } = process.env;

/** Runs in the page. Nothing outside Firefox can start a drag, so the page makes the event. */
function drop(files) {
  const dataTransfer = new DataTransfer();
  for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  window.dispatchEvent(new DragEvent('drop', { dataTransfer }));
}

(FIREFOX ? describe : describe.skip)('in Firefox', () => {
  let downloads, site, firefox;
  beforeAll(async () => {
    downloads = scratchFolder();
    site = await serveSite();
    firefox = await launchFirefox(FIREFOX, downloads);
  });
  afterAll(async () => {
    await firefox?.close();
    site?.stop();
  });

  async function expectSameAsCommandLine(download, output) {
    await firefox.click('main[data-state=done] .model-bar .primary');
    const path = join(downloads, download);
    // Firefox keeps the file empty until all of it is there.
    while (!statSync(path, { throwIfNoEntry: false })?.size) await pause(100);
    expect(filesInDownload(download, path)).toEqual(filesWrittenBy(await firefox.text('.settings pre'), output, SMALL));
  }

  test('dropped files are converted, downloaded and tried', async () => {
    const files = Object.entries(SMALL).map(([name, content]) => [name, [...Buffer.from(content)]]);
    await firefox.open(site.url);
    await firefox.run(drop, files);
    await expectSameAsCommandLine('model-opt.zip', 'model-opt');
    await firefox.click('//label[.="ONNX"]');
    await expectSameAsCommandLine('model.onnx', 'model.onnx');
    await firefox.click('#tab-trial');
    expect(await firefox.text('.verdict, .tab-panel [role=alert]')).toContain('The answers agree');
  });
});
