// When "Try it" says that two answers agree.
const { compare } = require('../../dist/node.cjs');
const { TOLERANCE } = require('../support/index.cjs');
const { exportsOf } = require('../support/web-source.cjs');

const { differenceOf, hasTiedScores } = exportsOf('trial/difference.ts');
const CAT = [0, 0.9, 10, 10, 1500, 1200];
const DOG = [1, 0.6, 20, 20, 400, 300];

const runWith = (rows) => ({
  answer: { task: 'detect' },
  outputs: [{ shape: [rows.length, 6], data: Float32Array.from(rows.flat()) }],
});

test.each([
  ['in another order', [DOG, CAT], true],
  ['with rows that stand for none', [CAT, DOG, [-1, 0, 0, 0, 0, 0]], true],
  ['with one missing', [CAT], false],
  ['with one twice', [CAT, CAT], false],
  ['with another class', [CAT, DOG.with(0, 2)], false],
  ['with another score', [CAT, DOG.with(1, 0.5)], false],
  ['with another box', [CAT, DOG.with(2, 30)], false],
  ['with a NaN', [CAT, DOG.with(2, NaN)], false],
])('detections %s', async (_, rows, agrees) => {
  expect((await differenceOf(runWith([CAT, DOG]), runWith(rows), compare)).relative <= TOLERANCE).toBe(agrees);
});

test('boxes of one score are noticed', () => {
  expect([DOG, DOG.with(1, CAT[1])].map((row) => hasTiedScores(runWith([CAT, row])))).toEqual([false, true]);
});
