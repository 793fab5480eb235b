const { compare } = require('../../dist/node.cjs');

const answer = (...outputs) => outputs.map((data) => ({ shape: [data.length], data }));

test.each([
  ['the same values', answer([1, NaN, Infinity]), answer(Float32Array.of(1, NaN, Infinity)), [0, 0]],
  ['the output that differs most', answer([100], [1, 4]), answer([101], [1.5, 4]), [0.5, 0.125]],
  ['NaN for a number', answer([1, 2]), answer([1, NaN]), [Infinity, Infinity]],
  ['NaN for an infinity', answer([1, Infinity]), answer([1, NaN]), [Infinity, Infinity]],
  ['fewer values', answer([1, 2]), answer([1]), [Infinity, Infinity]],
  ['fewer outputs', answer([1], [2]), answer([1]), [Infinity, Infinity]],
])('compare, on %s', async (_, expected, actual, [absolute, relative]) => {
  expect(await compare(expected, actual)).toEqual({ absolute, relative });
});

test.each([[undefined], [[[1, 2]]], [[{ shape: [3], data: [1] }]]])('compare refuses %j', async (actual) => {
  await expect(compare(answer([1]), actual)).rejects.toMatchObject({ name: 'UsageError' });
});
