// Holds an answer to Paddle's. Each function gives nothing if they agree, and otherwise `{ cause, detail }`.
const { gapOf, largestGap, scaleOf } = require('../../support/compare.cjs');

// A share of the output's largest value. Paddle keeps most attributes as float32, even for float64 tensors.
const TOLERANCES = { float16: 2e-3, float32: 1e-4, float64: 1e-6 };
// Shaders approximate some functions, as docs/ops.md tells.
const SHADER_TOLERANCE = 1e-3;
// An output near zero is mostly the rounding of its inputs, which are near 1.
const SMALLEST_SCALE = 0.1;

function limitOf({ dtype, values }, inShaders) {
  if (!(dtype in TOLERANCES)) return inShaders ? SHADER_TOLERANCE : 0;
  return Math.max(scaleOf(values), SMALLEST_SCALE) * (inShaders ? SHADER_TOLERANCE : TOLERANCES[dtype]);
}

function layoutFault(expected, actual, inShaders) {
  const fault = (cause, got, wanted) => ({ cause, detail: `${got} for ${wanted}` });
  if (!inShaders && actual.dtype !== expected.dtype) return fault('element type', actual.dtype, expected.dtype);
  const [got, wanted] = [actual, expected].map(({ shape }) => `[${shape}]`);
  if (!inShaders && got !== wanted) return fault('shape', got, wanted);
  if (actual.values.length !== expected.values.length) return fault('count of values', actual.values.length, wanted);
}

function valuesFault(expected, actual, inShaders) {
  const limit = limitOf(expected, inShaders);
  const place = expected.values.findIndex((wanted, i) => gapOf(wanted, actual.values[i]) > limit);
  if (place >= 0)
    return { cause: 'values', detail: `${actual.values[place]} for ${expected.values[place]} at ${place}` };
}

/** The tensors have as many rows as each other, and a row is what they all hold at one position of the first axis. */
function rowsFault(expected, actual, inShaders) {
  const count = expected[0].shape[0];
  const rowOf = ({ values }, row) => values.slice((row * values.length) / count, ((row + 1) * values.length) / count);
  const limits = expected.map((tensor) => limitOf(tensor, inShaders));
  const matches = (wanted, got) =>
    expected.every((tensor, i) => largestGap(rowOf(tensor, wanted), rowOf(actual[i], got)) <= limits[i]);
  const unmatched = new Set(Array(count).keys());
  for (let row = 0; row < count; row++) {
    if (!unmatched.delete([...unmatched].find((other) => matches(row, other)))) {
      return { cause: 'rows', detail: `nothing matches row ${row}: ${expected.map((tensor) => rowOf(tensor, row))}` };
    }
  }
}

/** The oldest multiclass_nms gives a lone -1 for the set with no rows. */
function asSet(tensor) {
  const isNone = String(tensor.shape) === '1,1' && tensor.dtype === 'float32' && tensor.values[0] === -1;
  return isNone ? { ...tensor, shape: [0, 6], values: [] } : tensor;
}

/**
 * Tensors are `{ dtype, shape, values }`. `unordered` lists the outputs whose rows are a set.
 * Paddle.js returns bare floats, so `inShaders` compares values alone.
 */
function faultOf({ outputs, unordered }, actual, { inShaders = false } = {}) {
  const expected = outputs.map((tensor, index) => (unordered.includes(index) ? asSet(tensor) : tensor));
  if (actual.length !== expected.length) {
    return { cause: 'count of outputs', detail: `${actual.length} for ${expected.length}` };
  }
  for (const [index, tensor] of expected.entries()) {
    const fault =
      layoutFault(tensor, actual[index], inShaders) ??
      (unordered.includes(index) ? undefined : valuesFault(tensor, actual[index], inShaders));
    if (fault) return { ...fault, detail: `output ${index}: ${fault.detail}` };
  }
  const [wanted, got] = [expected, actual].map((tensors) => unordered.map((index) => tensors[index]));
  return unordered.length > 0 ? rowsFault(wanted, got, inShaders) : undefined;
}

module.exports = { faultOf };
