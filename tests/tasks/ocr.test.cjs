const { optimize } = require('../../dist/node.cjs');
const { openOcr } = require('../../dist/run.cjs');
const { filesOf } = require('../support/index.cjs');
const toy = require('../support/toy-ocr.cjs');

const LONG = 'RGBBGRRRGGBRBGGGBRRBGRBBGR';
const models = {};
const textsIn = async (ocr, page) => (await ocr.read(page)).map(({ text }) => text);

beforeAll(async () => {
  models.detector = await optimize(toy.detector(192, 480));
  models.recognizer = await optimize(toy.recognizer(), { labels: toy.CHARACTERS });
});

test('lines come in reading order, each with a box around it in the picture', async () => {
  const ocr = await openOcr(models);
  const lines = await ocr.read(
    toy.pageOf(300, 130, [
      ['BBG', 60, 100],
      ['GR', 220, 30],
      ['RGB', 60, 34],
    ]),
  );
  expect(lines.map(({ text }) => text)).toEqual(['RGB', 'GR', 'BBG']);
  expect(Math.min(...lines.map(({ score }) => score))).toBeGreaterThan(0.5);
  // The bar reaches from (36, 28) to (84, 40), and grows by 7.
  const near = (corner) => corner.map((value) => expect.closeTo(value, -0.5));
  expect(lines[0].box).toEqual(
    [
      [29, 21],
      [90, 21],
      [90, 46],
      [29, 46],
    ].map(near),
  );
  expect(await ocr.read(toy.pageOf(50, 40, []))).toEqual([]);
});

test.each([-30, 17, 90])('a line that is turned by %d degrees is set level', async (degrees) => {
  expect(await textsIn(await openOcr(models), toy.pageOf(200, 160, [['RGGBR', 100, 80, degrees]]))).toEqual(['RGGBR']);
});

test.each([12, 15, 19, 26])('a line of %d letters is read whole through a fixed width', async (length) => {
  const text = LONG.slice(0, length);
  expect(await textsIn(await openOcr(models), toy.pageOf(480, 64, [[text, 240, 30]]))).toEqual([text]);
});

test('in a picture that is larger than the detector, the box is in its own pixels', async () => {
  const [line] = await (await openOcr(models)).read(toy.pageOf(720, 100, [['GBRG', 640, 50]]));
  expect(line.text).toBe('GBRG');
  expect((line.box[0][0] + line.box[2][0]) / 2).toBeCloseTo(640, -0.7);
});

test('the classifier turns over a line that is upside down', async () => {
  const page = toy.pageOf(200, 128, [
    ['RRGBBG', 100, 30],
    ['RRBGGB', 100, 90, 180],
  ]);
  expect(await textsIn(await openOcr(models), page)).toEqual(['RRGBBG', 'BGGBRR']);
  const classifier = await optimize(toy.classifier());
  expect(await textsIn(await openOcr({ ...models, classifier }), page)).toEqual(['RRGBBG', 'RRBGGB']);
});

test('the characters may come as an option, and must be as many as the recognizer knows', async () => {
  const bare = { ...models, recognizer: { files: filesOf(toy.recognizer()) } };
  const page = toy.pageOf(100, 64, [['RGB', 50, 30]]);
  await expect(openOcr(bare)).rejects.toThrow(/does not know its characters/);
  expect(await textsIn(await openOcr(bare, { labels: '红\r\n绿\r\n蓝\r\n'.split('\n') }), page)).toEqual(['红绿蓝']);
  expect(await textsIn(await openOcr(bare, { labels: ['a', 'b'] }), toy.pageOf(100, 64, [['RBG', 50, 30]]))).toEqual([
    'a b',
  ]);
  await expect((await openOcr(bare, { labels: ['a'] })).read(page)).rejects.toThrow(/needs 2 characters.* there are 1/);
});

test('a stored dictionary with a stray empty line is refused, and does not pass for one without spaces', async () => {
  const bare = { ...models, recognizer: { files: filesOf(toy.recognizer()) } };
  const ocr = await openOcr(bare, { labels: ['', 'a', 'b'] });
  await expect(ocr.read(toy.pageOf(100, 64, [['RGB', 50, 30]]))).rejects.toThrow(/line 1 .*empty/i);
});

test('models in the wrong places are refused', async () => {
  const recognizer = await optimize(toy.detector(32, 32), { task: 'text-detection' });
  await expect(openOcr({ ...models, recognizer })).rejects.toThrow(
    'must be a model for text-recognition, not for text-detection',
  );
  await expect(openOcr({ detector: models.detector })).rejects.toThrow('needs { detector, recognizer }');
});

test('dispose waits for the readings that have begun, and refuses later ones', async () => {
  const ocr = await openOcr(models);
  const pages = ['RG', 'BR'].map((text) => toy.pageOf(100, 64, [[text, 50, 30]]));
  const readings = pages.map((page) => textsIn(ocr, page));
  pages[0].data.fill(255);
  await ocr.dispose();
  expect(await Promise.all(readings)).toEqual([['RG'], ['BR']]);
  await expect(ocr.read(pages[1])).rejects.toThrow('disposed');
});

test('one progress counts the bytes of all models', async () => {
  const fetch = async (url) => new Response(models[url.split('/')[0]].files[url.split('/')[1]]);
  const onProgress = jest.fn();
  await openOcr({ detector: 'detector', recognizer: 'recognizer' }, { fetch, onProgress });
  const total = models.detector.report.after.weightBytes + models.recognizer.report.after.weightBytes;
  expect(onProgress).toHaveBeenLastCalledWith({ loaded: total, total });
});
