const fs = require('node:fs');
const { join } = require('node:path');
const library = require('../../dist/node.cjs');
const { cli, errorsOf, modelOf, readFolder, root } = require('../support/index.cjs');

const { UsageError, init, optimize } = library;
const example = () => ({ files: readFolder(join(root, 'examples/tiny-model')) });
const wasm = () => fs.readFileSync(join(root, 'dist/core.wasm'));

test('never changes what it is given, and gives the same bytes each time', async () => {
  const make = () => modelOf((b, x) => b.op('scale', x, { scale: 2 }));
  const input = make();
  const [first, second] = await Promise.all([optimize(input), optimize(input)]);
  expect(input).toEqual(make());
  expect(first.files).toEqual(second.files);
});

test.each([
  [example, { inputshape: [1, 3, 8, 8] }, /no option "inputshape"/],
  [example, { chunkSize: 0 }, /chunkSize must be/],
  [example, { disable: ['lower-ranks'] }, /cannot be turned off/],
  [() => ({ model: '{}' }), {}, /parsed model.json/],
  [() => ({ model: {}, weights: [[1, 2]] }), {}, /typed array/],
])('refuses wrong usage %#', async (input, options, message) => {
  await expect(optimize(input(), options)).rejects.toThrow(UsageError);
  await expect(optimize(input(), options)).rejects.toThrow(message);
});

test('reports progress, and survives a callback that throws', async () => {
  const stages = new Set();
  await optimize(example(), { verify: true, onProgress: ({ stage }) => stages.add(stage) });
  expect([...stages]).toEqual(['read', 'optimize', 'write', 'verify']);
  await expect(optimize(example(), { onProgress: () => JSON.parse('{') })).rejects.toThrow(/JSON/);
  expect((await optimize(example())).report.after.ops).toBe(4);
});

test('init takes bytes, and a failed one can be retried', async () => {
  await expect(init({ wasm: new Uint8Array(8) })).rejects.toThrow();
  await init({ wasm: wasm() });
  expect((await optimize(example())).report.after.ops).toBe(4);
});

test('takes the SIMD core where it can, and the plain one answers alike', async () => {
  const compile = jest.spyOn(WebAssembly, 'compile');
  const results = [];
  for (const name of ['core-simd.wasm', 'core.wasm']) {
    jest.resetModules();
    results.push(await require('../../dist/node.cjs').optimize(example(), { verify: true }));
    expect(compile.mock.lastCall[0].equals(fs.readFileSync(join(root, 'dist', name)))).toBe(true);
    jest.spyOn(WebAssembly, 'validate').mockReturnValue(false);
  }
  jest.restoreAllMocks();
  expect(results[1].files).toEqual(results[0].files);
});

test('`model` behaves as a plain field, and outlives the files', async () => {
  const result = await optimize(example());
  const expected = JSON.parse(Buffer.from(result.files['model.json']));
  result.files['model.json'].fill(0);
  expect({ ...result }.model).toEqual(expected);
  expect(result.model).toBe(result.model);
  result.model = { ops: [] };
  expect(structuredClone(result).model).toEqual({ ops: [] });
});

test('a thousand calls, failures among them, do not grow its memory', async () => {
  const instantiate = jest.spyOn(WebAssembly, 'instantiate');
  await init({ wasm: wasm() });
  const memory = Object.values((await instantiate.mock.results[0].value).exports).find(
    (each) => each instanceof WebAssembly.Memory,
  );
  const sound = modelOf((b, x) => b.op('gelu', b.conv(x, 4, 512)));
  const broken = [
    { ...sound, weights: [sound.weights[0].subarray(8)] },
    modelOf((b, x) => b.op('sin', b.conv(x, 4, 512))),
  ];
  const round = async (index) => (index % 2 ? optimize(sound) : errorsOf(optimize(broken[(index / 2) % 2])));
  for (let index = 0; index < 8; index++) await round(index);
  const before = memory.buffer.byteLength;
  for (let index = 0; index < 1000; index++) await round(index);
  expect(memory.buffer.byteLength).toBe(before);
  expect(instantiate).toHaveBeenCalledTimes(1);
});

// Programs are written against the names in the snapshot. A release may add others, and must keep every one of those.
test('the public names', async () => {
  const snapshot = fs.readFileSync(join(__dirname, '__snapshots__/library.test.cjs.snap'), 'utf8');
  const released = new Set(snapshot.split(/\.?"|[\s,]+/));
  const releasedOf = (names) => names.filter((name) => released.has(name));
  const keysOf = (value) => releasedOf(Object.keys(value)).sort().join(' ');
  const result = await optimize(example(), { verify: true, precision: 'f16' });
  const listedIn = ({ message }) => `${releasedOf(message.split('It has: ')[1].match(/\w+/g)).join(', ')}.`;
  const optionsOf = (name) => library[name](example(), { '?': 1 }).catch(listedIn);
  expect({
    exports: keysOf(library),
    entries: Object.keys(require('../../package.json').exports)
      .filter((entry) => snapshot.includes(entry))
      .sort()
      .join(' '),
    options: await Promise.all(['optimize', 'check', 'inspect', 'evaluate'].map(optionsOf)),
    results: [
      result,
      result.report,
      result.report.after,
      result.report.passes[0],
      result.report.verification,
      result.report.precision,
    ].map(keysOf),
    answers: (await Promise.all(['check', 'inspect', 'evaluate'].map((name) => library[name](example())))).map(keysOf),
    flags: releasedOf([...new Set(cli('--help').stdout.match(/--[a-zA-Z-]+/g))])
      .sort()
      .join(' '),
    passes: releasedOf((await library.listPasses()).filter(({ required }) => !required).map(({ name }) => name)),
  }).toMatchSnapshot();
});
