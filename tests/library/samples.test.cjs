const { join } = require('node:path');
const { UsageError, check, evaluate, optimize } = require('../../dist/node.cjs');
const { ModelBuilder, cli, errorsOf, filesOf, scratchFolder } = require('../support/index.cjs');
const { npyFile } = require('../support/npy.cjs');

const builder = new ModelBuilder([1, 1, 2, 2]);
const doubling = builder.finish(builder.op('scale', builder.input, { scale: 2 }, [1, 1, 2, 2]));
const valuesOf = async (sample) =>
  Array.from((await evaluate(doubling, { sample })).outputs[0].data, (value) => value / 2);

const [SIGNED, UNSIGNED] = [
  [-3, 0, 1, 100],
  [200, 0, 1, 100],
];
const typed = (Type, values) => Type.from(values, Type.name.startsWith('Big') ? BigInt : Number);
const TYPES = [
  ['i1', Int8Array, SIGNED],
  ['u1', Uint8ClampedArray, UNSIGNED],
  ['i2', Int16Array, SIGNED],
  ['u2', Uint16Array, UNSIGNED],
  ['i4', Int32Array, SIGNED],
  ['u4', Uint32Array, [2 ** 31, 0, 1, 100]],
  ['i8', BigInt64Array, [-3, 0, 1, -(2 ** 40)]],
  ['u8', BigUint64Array, [2 ** 63, 0, 1, 100]],
  ['f4', Float32Array, [-0.5, 0, 1, 100]],
  ['f8', Float64Array, [-0.5, 0, 1, 100]],
];

test.each(TYPES)('%s is read by value, from a typed array and in either byte order', async (code, Type, values) => {
  const bigEndian = typed(Type, values).reverse();
  new Uint8Array(bigEndian.buffer).reverse();
  expect(await valuesOf(typed(Type, values))).toEqual(values);
  expect(await valuesOf(npyFile(`<${code}`, [2, 2], typed(Type, values)))).toEqual(values);
  expect(await valuesOf(npyFile(`>${code}`, [2, 2], bigEndian))).toEqual(values);
});

test('a .npy file may hold booleans or float16', async () => {
  expect(await valuesOf(npyFile('|b1', [4], Uint8Array.of(1, 0, 0, 1)))).toEqual([1, 0, 0, 1]);
  expect(await valuesOf(npyFile('<f2', [4], Uint16Array.of(0x3c00, 0xc100, 1, 0)))).toEqual([1, -2.5, 2 ** -24, 0]);
});

test('plain bytes are raw float32, at any offset', async () => {
  const { buffer } = Float32Array.from(SIGNED);
  const shifted = Buffer.concat([Buffer.of(7), Buffer.from(buffer)]).subarray(1);
  for (const sample of [buffer, new DataView(buffer), shifted]) expect(await valuesOf(sample)).toEqual(SIGNED);
});

test.each([
  ['complex numbers', npyFile('<c8', [4], new Float32Array(8))],
  ['too few values', npyFile('<f4', [4], new Float32Array(3))],
  ['half a header', npyFile('<f4', [4], new Float32Array(4)).subarray(0, 60)],
  ['nothing', []],
  ['an empty one among several', [SIGNED, []]],
])('a sample of %s is wrong usage', (_, sample) => expect(check(doubling, { sample })).rejects.toThrow(UsageError));

test.each([
  ['NaN', [1, NaN, 3, 4]],
  ['infinity', Float32Array.of(1, -Infinity, 3, 4)],
  ['a value beyond float32', Float64Array.of(1, 1e300, 3, 4)],
  ['NaN in raw bytes', Float32Array.of(1, NaN, 3, 4).buffer],
  ['infinity in float16', npyFile('<f2', [4], Uint16Array.of(0, 0x7c00, 0, 0))],
])('a sample with %s is wrong-sample', async (_, sample) => {
  const expected = [{ id: 'wrong-sample', message: expect.stringContaining('at index 1') }];
  expect(await errorsOf(evaluate(doubling, { sample }))).toMatchObject(expected);
  expect(await errorsOf(optimize(doubling, { sample, precision: 'int8', maxError: 0.1 }))).toMatchObject(expected);
  expect(await check(doubling, { sample })).toMatchObject({ ok: false, diagnostics: expected });
});

test('evaluate takes one sample, in a list or not', async () => {
  expect(await valuesOf([SIGNED])).toEqual(SIGNED);
  await expect(valuesOf([SIGNED, UNSIGNED])).rejects.toThrow(UsageError);
});

test('--sample can be repeated, except to run', () => {
  const samples = scratchFolder({ good: Float32Array.from(SIGNED), bad: Float32Array.of(1, 2, 3, NaN) });
  const args = [scratchFolder(filesOf(doubling)), '--sample', join(samples, 'bad'), '--sample', join(samples, 'good')];
  expect(cli('check', ...args)).toMatchObject({ status: 1, stderr: expect.stringContaining('sample 1 holds NaN') });
  expect(cli('run', ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining('--sample must be') });
});
