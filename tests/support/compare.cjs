// The tests' one comparison of answers. It shares no code with the product's, which it must be able to find wrong.

/** Two answers agree when no value differs by more than this share of the reference's largest value. */
const TOLERANCE = 1e-3;
/** Paddle writes the extremes of float32 where it has no value. They must not widen the limit for the other values. */
const HUGE = 1e30;
const TOLERANCE_OF_HUGE = 1e-4;

/** NaN matches only NaN, and an infinity only itself. Anything else is infinitely far from them. */
function gapOf(wanted, got) {
  if (!Number.isFinite(wanted) || !Number.isFinite(got)) return Object.is(wanted, got) ? 0 : Infinity;
  const gap = Math.abs(wanted - got);
  if (Math.abs(wanted) < HUGE) return gap;
  return gap <= Math.abs(wanted) * TOLERANCE_OF_HUGE ? 0 : Infinity;
}

const plain = (value) => (typeof value === 'bigint' ? Number(value) : value);

function largestGap(expected, actual) {
  if (expected.length !== actual?.length) return Infinity;
  let largest = 0;
  for (let i = 0; i < expected.length; i++) largest = Math.max(largest, gapOf(plain(expected[i]), plain(actual[i])));
  return largest;
}

/** The largest of the ordinary values, without its sign. */
function scaleOf(values) {
  let largest = 0;
  for (let i = 0; i < values.length; i++) {
    const size = Math.abs(plain(values[i]));
    if (size < HUGE) largest = Math.max(largest, size);
  }
  return largest;
}

/** The largest gap, as a share of the expected values' scale. */
const difference = (expected, actual) => largestGap(expected, actual) / (scaleOf(expected) || 1);

module.exports = { TOLERANCE, difference, gapOf, largestGap, scaleOf };
