const { faultOf } = require('./compare.cjs');

const tensor = (values, shape = [values.length], dtype = 'float32') => ({ dtype, shape, values });
const causeOf = (expected, actual, unordered = []) => faultOf({ outputs: expected, unordered }, actual)?.cause;

test.each([
  ['rounding', [1, 2], [1, 2.00001], undefined],
  ['a real difference', [1, 2], [1, 2.01], 'values'],
  ['NaN for NaN', [NaN, -Infinity], [NaN, -Infinity], undefined],
  ['infinity for NaN', [NaN], [Infinity], 'values'],
  ['NaN for a number', [1], [NaN], 'values'],
  ['a difference beside an infinity', [Infinity, 1], [Infinity, 2], 'values'],
  ['a difference beside the lowest float', [-3.4028235e38, 1], [-3.4028235e38, 2], 'values'],
])('%s', (_, expected, actual, cause) => expect(causeOf([tensor(expected)], [tensor(actual)])).toBe(cause));

test('integers must be equal', () => {
  expect(causeOf([tensor([1e9], [], 'int64')], [tensor([1e9 + 1], [], 'int64')])).toBe('values');
});

test('equal values do not excuse another shape, type or count of outputs', () => {
  expect(causeOf([tensor([1], [])], [tensor([1], [1])])).toBe('shape');
  expect(causeOf([tensor([1])], [tensor([1], [1], 'int32')])).toBe('element type');
  expect(causeOf([tensor([1]), tensor([1])], [tensor([1])])).toBe('count of outputs');
});

test('detections may come in any order, but each once and with its own index', () => {
  const detections = (rows, index) => [tensor(rows, [2, 2]), tensor(index, [2, 1], 'int32')];
  const expected = detections([1, 2, 3, 4], [7, 8]);
  expect(causeOf(expected, detections([3, 4, 1, 2], [8, 7]), [0, 1])).toBeUndefined();
  expect(causeOf(expected, detections([3, 4, 1, 2], [7, 8]), [0, 1])).toBe('rows');
  expect(causeOf(detections([1, 2, 1, 2], [7, 7]), expected, [0, 1])).toBe('rows');
});
