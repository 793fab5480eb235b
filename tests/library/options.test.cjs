// What the library accepts from its caller, and what it hands to the core.
const { join } = require('node:path');
const { UsageError, check, evaluate, init, inspect, optimize } = require('../../dist/node.cjs');
const { cli, readFolder, root, scratchFolder } = require('../support/index.cjs');

const folder = join(root, 'examples/tiny-model');
const files = readFolder(folder);
const model = JSON.parse(files['model.json']);
const circular = {};
circular.ops = [circular];

test.each([
  ['inputShape', new Map([['image', [1, 3, 8, 8]]])],
  ['inputShape', new Set([1, 3, 8, 8])],
  ['inputShape', Promise.resolve([1, 3, 8, 8])],
  ['inputShape', new Int32Array(0)],
  ['inputShape', Object.assign(new Array(4), { 0: 1 })],
  ['inputShape', { image: '1,3,8,8' }],
  ['inputValues', new Map([['scale', [1]]])],
  ['inputValues', [[1, 1]]],
  ['inputValues', { scale: 1 }],
  ['inputValues', { scale: [NaN] }],
  ['outputs', new Array(1)],
  ['outputs', 'a,b'],
  ['allowOp', new Set(['sin'])],
  ['disable', [1]],
  ['sample', 'x.npy'],
  ['sample', new Array(768)],
  ['sample', [1, [2]]],
  ['sample', [null]],
  ['sample', [[[1]]]],
  ['verify', 'false'],
  ['format', ['onnx']],
  ['chunkSize', '4'],
  ['maxError', null],
  ['onProgress', {}],
])('%s cannot be %p', async (name, value) => {
  const failure = await optimize({ files }, { [name]: value }).catch((error) => error);
  expect(failure).toBeInstanceOf(UsageError);
  expect(failure.message).toMatch(new RegExp(`^${name} must be`));
});

test.each([
  ['options in a Map', () => optimize({ files }, new Map([['verify', true]]))],
  ['options in an array', () => inspect({ files }, [])],
  ['null for options', () => optimize({ files }, null)],
  ['a number for entry', () => optimize({ files, entry: 1 })],
  ['files in a Map', () => optimize({ files: new Map(Object.entries(files)) })],
  ['files in an array', () => optimize({ files: Object.values(files) })],
  ['a model that was not awaited', () => optimize({ model: Promise.resolve(model) })],
  ['a model that is no JSON', () => optimize({ model: circular })],
  ['a hole among the weights', () => optimize({ model, weights: new Array(1) })],
  ['graph for optimize', () => optimize({ files }, { graph: true })],
  ['graph as text', () => inspect({ files }, { graph: 'yes' })],
  ['null for init', () => init(null)],
  ['a number for wasm', () => init({ wasm: 1 })],
])('%s is wrong usage', async (_, call) => {
  await expect(call()).rejects.toThrow(UsageError);
  expect((await check({ files })).ok).toBe(true);
});

test.each(['scale', '=1', 'scale=', 'scale=1,,1', 'scale=one', 'scale=Infinity'])(
  '--input-value %s is wrong usage',
  (word) => {
    const refusal = { status: 2, stderr: expect.stringContaining('--input-value must be') };
    expect(cli('inspect', folder, '--input-value', word)).toMatchObject(refusal);
  },
);

test('--graph is for inspect alone', () => {
  expect(cli(folder, '-o', scratchFolder(), '--graph')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('take --graph'),
  });
});

describe('the caller may change its objects as soon as the call returns', () => {
  const argumentsOf = () => {
    const weights = [new Uint8Array(files['chunk_1.dat'])];
    const sample = Float32Array.from({ length: 768 }, (_, index) => Math.sin(index));
    const options = { sample, inputShape: [1, 3, 16, 16], disable: [], precision: 'int8', target: 'miniprogram' };
    return [{ model: structuredClone(model), weights }, options];
  };

  function callAndSpoil(library) {
    const [input, options] = argumentsOf();
    const result = library.optimize(input, options);
    input.weights.pop().fill(0);
    input.model.ops.length = 0;
    options.sample.fill(0);
    options.inputShape[2] = 8;
    options.disable.push('fold-into-producer');
    Object.assign(options, { target: 'web', chunkSize: 1 });
    return result;
  }

  function freshLibrary() {
    jest.resetModules();
    return require('../../dist/node.cjs');
  }

  test('while the core loads', async () => {
    expect(await callAndSpoil(freshLibrary())).toEqual(await optimize(...argumentsOf()));
  });

  test('once the core is loaded, which takes no copy of the weights', async () => {
    const library = freshLibrary();
    await library.init();
    const slice = jest.spyOn(Uint8Array.prototype, 'slice');
    const result = await callAndSpoil(library);
    const copiedSizes = slice.mock.contexts.map(({ length }) => length);
    slice.mockRestore();
    expect(copiedSizes).not.toContain(files['chunk_1.dat'].length);
    expect(result).toEqual(await optimize(...argumentsOf()));
  });

  test('from within onProgress, where the core is busy', async () => {
    let inner;
    const outer = await optimize({ files }, { onProgress: () => (inner ??= callAndSpoil({ optimize })) });
    expect(await inner).toEqual(await optimize(...argumentsOf()));
    expect(outer).toEqual(await optimize({ files }));
  });

  test('even by transferring them', async () => {
    const { buffer } = new Uint8Array(files['chunk_1.dat']);
    const result = freshLibrary().evaluate({ files: { ...files, 'chunk_1.dat': buffer } });
    structuredClone(buffer, { transfer: [buffer] });
    expect(await result).toEqual(await evaluate({ files }));
  });
});
