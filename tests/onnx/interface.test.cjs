// What an application sees of an ONNX file from outside: its optional inputs, its open sizes, its other files, its seal.
const { crc32 } = require('node:zlib');
const { evaluate, optimize } = require('../../dist/node.cjs');
const { cli, errorsOf, scratchFolder } = require('../support/index.cjs');
const { asInput, onnxFile, reals, weight, xToY } = require('../support/onnx-model.cjs');
const { exportOnnx, runOnnx } = require('../support/onnx-runtime.cjs');
const { idsOf } = require('../support/optimized.cjs');
const { bytesOf } = require('../support/paddle-protobuf.cjs');

const exported = async (file, options) => (await exportOnnx(asInput(file), options)).model;
const x = { shape: [1, 2], data: Float32Array.of(1, -2) };
const answerOf = async (model, ...feeds) => [...(await runOnnx(model, [feeds])).runs[0][0].data];

describe('an input with a default value', () => {
  const amplifier = onnxFile({
    inputs: { x: { shape: [1, 2] }, gain: { shape: [1] } },
    outputs: { y: {} },
    weights: { gain: reals(2) },
    nodes: [
      ['Mul', ['gain', reals(10)], 'factor'],
      ['Mul', ['x', 'factor'], 'y'],
    ],
  });

  test.each([{}, { precision: 'f16' }, { verify: true }])('stays optional in ONNX, with %j', async (options) => {
    const model = await exported(amplifier, options);
    expect(await answerOf(model, x)).toEqual([20, -40]);
    // ONNX Runtime Web has no way to feed such an input, so it is given its value by another conversion.
    expect(await answerOf(await exported(model, { inputValues: { gain: [3] } }), x)).toEqual([30, -60]);
    expect(await exported(model, options)).toEqual(model);
  });

  test('can be fixed at another value', async () => {
    expect(await answerOf(await exported(amplifier, { inputValues: { gain: [3] } }), x)).toEqual([30, -60]);
  });

  test('is fixed for Paddle.js, with a note', async () => {
    const { files, report } = await optimize(asInput(amplifier));
    expect(report.diagnostics).toContainEqual(expect.objectContaining({ id: 'default-input-fixed', tensor: 'gain' }));
    expect([...(await evaluate({ files }, { sample: x.data })).outputs[0].data]).toEqual([20, -40]);
  });

  test('is a weight if the exporter lists all weights so', async () => {
    const weights = {
      w: weight(2, 2, 1, 1),
      scale: weight(2),
      bias: weight(2),
      mean: weight(2),
      variance: reals(1, 2),
    };
    const listed = Object.entries(weights).map(([name, { shape }]) => [name, { shape }]);
    const file = onnxFile({
      inputs: { x: { shape: [1, 2, 4, 4] }, ...Object.fromEntries(listed) },
      outputs: { y: {} },
      weights,
      nodes: [
        ['Conv', ['x', 'w'], 'c'],
        ['BatchNormalization', ['c', 'scale', 'bias', 'mean', 'variance'], 'y'],
      ],
    });
    const { report } = await exportOnnx(asInput(file));
    expect(report.after.opCounts).toEqual({ Conv: 1 });
    expect(idsOf(report)).toContain('default-input-fixed');
  });
});

test('a size that is written as -1 comes out as an open one', async () => {
  const file = onnxFile({
    inputs: { x: { shape: [-1, 2] } },
    outputs: { y: { shape: [-1, 2] } },
    nodes: [['Relu', 'x', 'y']],
  });
  const { inputs, outputs, runs } = await runOnnx(await exported(file), [[x]]);
  for (const { shape } of [...inputs, ...outputs]) expect(shape).toEqual([expect.any(String), 2]);
  expect([...runs[0][0].data]).toEqual([1, 0]);
});

describe('external data', () => {
  const stored = (location) => xToY([1, 2], [['Mul', ['x', { shape: [2], external: { location } }], 'y']]);
  const values = bytesOf(Float32Array.of(3, 4));

  test.each(['data/w.bin', 'data\\w.bin'])('is read from %s', async (location) => {
    const { model } = await exportOnnx(asInput(stored(location), { 'data/w.bin': values }));
    expect(await answerOf(model, x)).toEqual([3, -8]);
  });

  test('is found in a subfolder on disk', () => {
    const folder = scratchFolder({ 'm.onnx': stored('data/w.bin'), 'data/w.bin': values });
    expect(cli(`${folder}/m.onnx`, '-o', `${scratchFolder()}/o.onnx`)).toMatchObject({ status: 0 });
  });

  test.each(['../w.bin', 'data/../../w.bin', '/w.bin', 'C:\\w.bin'])('is not read from %s', async (location) => {
    expect(await errorsOf(exportOnnx(asInput(stored(location), { [location]: values })))).toMatchObject([
      { id: 'invalid-model', message: expect.stringContaining("outside the model's folder") },
    ]);
  });
});

describe('the seal', () => {
  const KEY = 'paddlejs-opt.checksum';
  const ENTRY_BYTES = 2 + 2 + KEY.length + 2 + 8;
  const file = xToY([1, 64], [['MatMul', ['x', weight(64, 64)], 'y']]);

  function expectSealed(model) {
    const text = Buffer.from(model).toString('latin1');
    expect(text.split(KEY)).toHaveLength(2);
    expect(text.slice(-8)).toBe(crc32(model.subarray(0, -ENTRY_BYTES)).toString(16).padStart(8, '0'));
  }

  test.each([{}, { precision: 'int8' }])(
    'ends the file with the checksum of all before it, with %j',
    async (options) => {
      expectSealed(await exported(file, options));
    },
  );

  test('is made anew for a file that was edited', async () => {
    const edited = await exported(file);
    edited[edited.length - 1000] ^= 1;
    expectSealed(await exported(edited));
  });
});
