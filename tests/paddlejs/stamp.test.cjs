// What the key `optimizer` of a written model records, and how the reader holds the chunks to it.
const { crc32 } = require('node:zlib');
const { evaluate, optimize } = require('../../dist/node.cjs');
const { errorsOf, filesOf, modelOf } = require('../support/index.cjs');

const layers = (b, x) => b.conv(b.op('relu', b.conv(x, 4, 16)), 16, 8);
const KINDS = [
  ['plain', modelOf(layers), {}],
  ['packed', modelOf(layers), { precision: 'f16' }],
  ['in parts', modelOf((b, x) => b.op('sin', layers(b, x))), { cpuFallback: true }],
];
const chunksOf = (files) => Object.entries(files).filter(([name]) => name.endsWith('.dat'));

describe.each(KINDS)('a model that is %s', (_, input, kind) => {
  const options = { ...kind, chunkSize: 1 };
  let files, model;
  beforeAll(async () => ({ files, model } = await optimize(input, options)));

  test('has the CRC-32 of each chunk, and a second run changes nothing', async () => {
    const hashes = chunksOf(files).map(([, bytes]) => crc32(bytes).toString(16).padStart(8, '0'));
    expect(hashes.length).toBeGreaterThan(2);
    expect(model.optimizer).toMatchObject({ name: 'paddlejs-opt', chunkHashes: hashes });
    expect((await optimize({ files }, options)).model.optimizer).toEqual(model.optimizer);
  });

  test.each([
    ['comes from another training', (chunk) => chunk.map((byte, index) => (index === 7 ? byte ^ 0x80 : byte))],
    ['is cut short', (chunk) => chunk.slice(0, 512)],
  ])('names a chunk that %s', async (_, spoil) => {
    const spoilt = { ...files, 'chunk_2.dat': spoil(files['chunk_2.dat']) };
    expect(await errorsOf(evaluate({ files: spoilt }))).toMatchObject([
      { id: 'weights-mismatch', file: 'chunk_2.dat' },
    ]);
  });
});

test('a short chunk is named in a model without hashes too', async () => {
  const { files, model } = await optimize(modelOf(layers), { chunkSize: 1 });
  const older = { ...files, 'model.json': Buffer.from(JSON.stringify({ ...model, optimizer: 'paddlejs-opt' })) };
  expect((await evaluate({ files: older })).outputs).toEqual((await evaluate({ files })).outputs);
  older['chunk_1.dat'] = older['chunk_1.dat'].slice(0, 512);
  expect(await errorsOf(evaluate({ files: older }))).toMatchObject([{ id: 'weights-mismatch', file: 'chunk_1.dat' }]);
});

test('without the weights, the hashes of the existing chunks are kept, and none are made up', async () => {
  const { files, model } = await optimize(modelOf(layers));
  expect((await optimize({ files }, { graphOnly: true })).model.optimizer).toEqual(model.optimizer);
  const { optimizer } = (await optimize({ files: filesOf(modelOf(layers)) }, { graphOnly: true })).model;
  expect(optimizer).not.toHaveProperty('chunkHashes');
});

describe('halfFloatsSafe', () => {
  const markOf = async (input, options) => (await optimize(input, options)).model.optimizer.halfFloatsSafe;

  test('is written only when verification has shown it', async () => {
    const overflows = modelOf((b, x) => b.conv(b.op('scale', b.op('relu', x), { scale: 1e6 }), 4, 4));
    expect(await markOf(modelOf(layers), { verify: true })).toBe(true);
    expect(await markOf(modelOf(layers), { verify: true, precision: 'f16' })).toBe(true);
    expect(await markOf(modelOf(layers), {})).toBeUndefined();
    expect(await markOf(overflows, { verify: true })).toBeUndefined();
  });

  test('survives a second run, but no change of the model', async () => {
    const { files } = await optimize(modelOf(layers), { verify: true });
    expect((await optimize({ files })).files).toEqual(files);
    expect(await markOf({ files }, { inputShape: [1, 3, 12, 12] })).toBeUndefined();
    expect(await markOf({ files }, { precision: 'f16' })).toBeUndefined();
  });
});
