const { difference } = require('./compare.cjs');

test.each([
  ['a gap, as a share of the largest value', [1, -4], [2, -4], 0.25],
  ['a gap from zeros', [0, 0], [-0, 0.5], 0.5],
  ['64-bit integers', [4n], [3], 0.25],
  ['another length', [1], [1, 1], Infinity],
  ['no answer', [1], undefined, Infinity],
  ['a missing value', [NaN], [undefined], Infinity],
  ['the same NaN and infinities', [NaN, Infinity, -Infinity], [NaN, Infinity, -Infinity], 0],
  ['NaN for an infinity', [Infinity], [NaN], Infinity],
  ['an infinity for NaN', [NaN], [Infinity], Infinity],
  ['the other infinity', [Infinity], [-Infinity], Infinity],
  ['NaN for a number', [1, 2], [NaN, 2], Infinity],
  ['a gap beside an infinity', [Infinity, 2], [Infinity, 1], 0.5],
  ['a gap beside the lowest float', [-3.4028235e38, 2], [-3.402823e38, 1], 0.5],
])('%s', (_, expected, actual, share) => expect(difference(expected, actual)).toBe(share));
