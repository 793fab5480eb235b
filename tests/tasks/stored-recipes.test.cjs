// Recipes of version 2, as they were stored. The first model scores a white pixel 0.02, and the second always gives five boxes.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { optimize } = require('../../dist/node.cjs');
const { openModel } = require('../../dist/run.cjs');
const { fixtures } = require('../support/fixtures.cjs');

const stored = (name) => ({ files: { 'model.onnx': readFileSync(join(fixtures, 'recipe-2', `${name}.onnx`)) } });
const pictureWith = (isWhite) => ({
  width: 64,
  height: 48,
  data: new Uint8Array(64 * 48).map((_, i) => (isWhite(i % 64, i >> 6) ? 255 : 0)),
});

test('an anomaly detector marks a faint patch, and neither a speck nor a scratch', async () => {
  const isPatch = (x, y) => (x - 40) ** 2 + (y - 20) ** 2 <= 16;
  const isSpeck = (x, y) => (x - 10) ** 2 + (y - 10) ** 2 <= 9;
  const picture = pictureWith((x, y) => isPatch(x, y) || isSpeck(x, y) || y === 40);
  const { mask } = await (await openModel(stored('anomaly'))).predict(picture);
  expect([...mask.data]).toEqual([...pictureWith(isPatch).data].map((value) => value / 255));
});

test('a layout loses its double, its inner text and its page-sized image, and is widened', async () => {
  const { boxes } = await (await openModel(stored('layout'))).predict(pictureWith(() => true));
  expect(boxes.map(({ label, box }) => [label, ...box])).toEqual([
    ['text', 0, 10, 60, 30],
    ['formula', 17.5, 15, 32.5, 25],
  ]);
});

test('the version stays 2 when labels are given later, so that an older runner still refuses it', async () => {
  const { report } = await optimize(stored('layout'), { format: 'onnx', labels: ['a', 'b', 'c'] });
  expect(report.recipe).toMatchObject({ version: 2, labels: ['a', 'b', 'c'] });
});
