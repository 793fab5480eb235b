// The browser's own kinds of picture. The model is an identity, so its `picture` shows what was read.
const { PNG } = require('pngjs');
const { xToY } = require('../support/onnx-model.cjs');
const { openRunPages } = require('../support/run-page.cjs');

const COLOR = [200, 40, 120];
const data = Buffer.from(
  Array(12 * 8)
    .fill([...COLOR, 255])
    .flat(),
);
const png = PNG.sync.write({ width: 12, height: 8, data });
const WHOLE = { width: 12, height: 8, color: COLOR };

let pages;
let page;
let folder;
beforeAll(async () => {
  pages = await openRunPages();
  page = await pages.open();
  const uncached = (response) => response.writeHead(200, { 'cache-control': 'no-store' }).end(png);
  folder = pages.serve({ 'a.png': uncached, 'model.onnx': xToY([1, 3, 'h', 'w'], [['Identity', 'x', 'y']]) });
  await page.evaluate(async (folder) => {
    window.openIdentity = () => window.run.openModel(`${folder}model.onnx`, { task: 'picture' });
    const model = await window.openIdentity();
    window.described = ({ picture: { width, height, data } }) => ({ width, height, color: [...data.subarray(0, 3)] });
    window.read = async (picture) => window.described(await model.predict(picture));
    window.fromHtml = (html) => {
      document.body.innerHTML = html;
      return document.querySelector('img, video, image');
    };
  }, folder);
});
afterAll(() => pages.close());

let requests = 0;
const readHtml = (html) =>
  page.evaluate((html) => window.read(window.fromHtml(html)), html.replaceAll('URL', `${folder}a.png?${requests++}`));

test.each([
  ['that is still loading', '<img src="URL">'],
  ['that would load only when scrolled to', '<div style="height: 99999px"></div><img loading="lazy" src="URL">'],
  ['with a srcset', '<img srcset="URL 4x">'],
  ['with a srcset by width', '<img srcset="URL 12w" sizes="3px">'],
  ['in a <picture>', '<picture><source srcset="URL 2x"><img></picture>'],
  ['in an <svg>', '<svg><image href="URL" width="12" height="8"/></svg>'],
])('an image %s is read whole', async (_, html) => expect(await readHtml(html)).toEqual(WHOLE));

test('an image whose source was just replaced is read as the new one', async () => {
  const result = await page.evaluate(async (url) => {
    const image = window.fromHtml(`<img src="${document.createElement('canvas').toDataURL()}">`);
    await image.decode();
    image.src = url;
    return window.read(image);
  }, `${folder}a.png?replaced`);
  expect(result).toEqual(WHOLE);
});

test.each([
  ['<img src="/missing.png">', 'could not be loaded'],
  ['<video src="/missing.webm"></video>', 'The video has no frame'],
  ['<video><source src="/missing.webm"></video>', 'The video has no frame'],
  ['<video></video>', 'The video has no frame'],
])('%s is refused', (html, message) => expect(readHtml(html)).rejects.toThrow(message));

test('dispose waits for a prediction whose picture is loading, and prepareInput refuses that picture', async () => {
  const results = await page.evaluate(async (url) => {
    const model = await window.openIdentity();
    const image = window.fromHtml(`<img src="${url}">`);
    const prepare = async () => window.run.prepareInput(image, model.inputs, undefined, { task: 'picture' });
    return Promise.all([
      prepare().catch(({ message }) => message),
      model.predict(image).then(window.described),
      model.dispose(),
    ]);
  }, `${folder}a.png?disposed`);
  expect(results).toEqual([expect.stringContaining('Wait until it has loaded'), WHOLE, undefined]);
});

test.each(['stream', 'auto', 'metadata', 'none'])("a video's first frame is waited for: %s", async (preload) => {
  const result = await page.evaluate(
    async ({ preload, color }) => {
      const canvas = Object.assign(document.createElement('canvas'), { width: 64, height: 48 });
      const context = Object.assign(canvas.getContext('2d'), { fillStyle: `rgb(${color})` });
      const paint = () => context.fillRect(0, 0, 64, 48);
      paint();
      const painting = setInterval(paint, 20);
      const video = window.fromHtml('<video muted></video>');
      if (preload === 'stream') {
        video.srcObject = canvas.captureStream();
        const refusal = await window.read(video).catch(({ message }) => message);
        if (!/call play/.test(refusal)) throw new Error('A stream that does not play was read.');
        video.srcObject = canvas.captureStream();
        video.play();
      } else {
        const recorder = new MediaRecorder(canvas.captureStream());
        const parts = [];
        recorder.ondataavailable = ({ data }) => parts.push(data) && data.size > 1 && recorder.stop();
        recorder.start(100);
        await new Promise((resolve) => (recorder.onstop = resolve));
        Object.assign(video, { preload, src: URL.createObjectURL(new Blob(parts)) });
      }
      return window.read(video).finally(() => clearInterval(painting));
    },
    { preload, color: COLOR },
  );
  // Compression moves the colors.
  expect(result).toEqual({ width: 64, height: 48, color: COLOR.map((value) => expect.closeTo(value, -1.6)) });
});

test.each([
  [{ pixelFormat: 'rgba-float16' }],
  [{ colorSpace: 'display-p3' }],
  [{ pixelFormat: 'rgba-float16', colorSpace: 'display-p3' }],
])('an ImageData with %j gives the colors that it shows', async (settings) => {
  const result = await page.evaluate(
    ({ settings, color }) => {
      const context = Object.assign(new OffscreenCanvas(12, 8).getContext('2d'), { fillStyle: `rgb(${color})` });
      context.fillRect(0, 0, 12, 8);
      return window.read(context.getImageData(0, 0, 12, 8, settings));
    },
    { settings, color: COLOR },
  );
  expect(result).toEqual({ ...WHOLE, color: COLOR.map((value) => expect.closeTo(value, -0.7)) });
});

test('a picture that is larger than the largest canvas of iOS is read to its last pixel', async () => {
  const { corners, largest } = await page.evaluate(() => {
    const [width, height] = [4200, 4100];
    const context = Object.assign(new OffscreenCanvas(width, height).getContext('2d'), { fillStyle: 'black' });
    context.fillRect(0, 0, 1, 1);
    context.fillRect(width - 1, height - 1, 1, 1);
    let largest = 0;
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (...args) {
      largest = Math.max(largest, this.width * this.height);
      return getContext.apply(this, args);
    };
    const options = { task: 'picture', steps: [] };
    const { data } = window.run.prepareInput(context.canvas, [{ shape: [1, 1, -1, -1] }], undefined, options);
    const corners = [];
    for (let i = 0; i < data.length; i++) if (data[i] !== 255) corners.push([i % width, Math.floor(i / width)]);
    return { corners, largest };
  });
  expect(corners).toEqual([
    [0, 0],
    [4199, 4099],
  ]);
  expect(largest).toBeGreaterThan(0);
  expect(largest).toBeLessThanOrEqual(4096 ** 2);
});
