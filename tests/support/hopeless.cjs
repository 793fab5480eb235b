// Commands that cannot succeed, and would take gigabytes to find that out the slow way. Their large files are sparse.
const fs = require('node:fs');
const { join } = require('node:path');
const { ModelBuilder, root, scratchFolder } = require('./index.cjs');
const { npyFile } = require('./npy.cjs');
const { pdmodel, pdmodelFiles } = require('./paddle-pdmodel.cjs');
const { randomTensor } = require('./paddle-weights.cjs');

const tiny = join(root, 'examples/tiny-model');
const output = (name = 'out') => ['-o', join(scratchFolder(), name)];

/** A hook for `cliWithHook`. Node's own `maxRSS` would count the memory of the process that started this one. */
const PRINT_PEAK_MEMORY = `import { readFileSync } from 'node:fs';
process.on('exit', () => console.error('peak', 1024 * /VmHWM:\\s*(\\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]));`;

/** A folder of `files`, of which those in `zeros` go on with so many bytes. */
function folderWith(files, zeros) {
  const folder = scratchFolder({ ...Object.fromEntries(Object.keys(zeros).map((name) => [name, ''])), ...files });
  for (const [name, count] of Object.entries(zeros)) {
    fs.truncateSync(join(folder, name), (files[name]?.length ?? 0) + count);
  }
  return folder;
}

const rawSample = (bytes) => ['--sample', join(folderWith({}, { sample: bytes }), 'sample')];
function npySample(side) {
  const files = { sample: npyFile('<f4', [1, 3, side, side], new Float32Array()) };
  return ['--sample', join(folderWith(files, { sample: 12 * side * side }), 'sample')];
}

/** With open sizes, and a tensor that is 20 times its input. */
const widening = () =>
  scratchFolder(
    pdmodelFiles({
      inputs: { x: { shape: [1, 3, -1, -1] } },
      weights: { w: randomTensor([60, 3, 1, 1], 1) },
      ops: [['conv2d', { Input: 'x', Filter: 'w' }, { Output: 'y' }]],
      outputs: ['y'],
    }),
  );

const WIDTH = 2048;
const LAYER_BYTES = 4 * WIDTH * WIDTH;

function layersOfPaddleJs(layers, chunkBytes = layers * LAYER_BYTES) {
  const builder = new ModelBuilder([1, 1, 1, WIDTH]);
  let last = builder.input;
  for (let layer = 0; layer < layers; layer++) {
    builder.vars[`w${layer}`] = { name: `w${layer}`, shape: [WIDTH, WIDTH], persistable: true };
    last = builder.op('relu', builder.op('matmul_v2', { X: last, Y: `w${layer}` }));
  }
  const json = JSON.stringify({ ...builder.finish(last).model, chunkNum: 1 });
  return folderWith({ 'model.json': json }, { 'chunk_1.dat': chunkBytes });
}

function layersOfPaddle(layers) {
  const names = Array.from({ length: layers }, (_, layer) => `w${layer}`);
  const program = pdmodel({
    inputs: { x0: { shape: [1, WIDTH] } },
    weights: Object.fromEntries(names.map((name) => [name, { shape: [WIDTH, WIDTH] }])),
    ops: names.map((Y, layer) => ['matmul_v2', { X: `x${layer}`, Y }, { Out: `x${layer + 1}` }]),
    outputs: [`x${layers}`],
  });
  return folderWith({ __model__: program }, Object.fromEntries(names.map((name) => [name, LAYER_BYTES])));
}

const atSide = (side) => ['--input-shape', `1,3,${side},${side}`];
const MINI = ['--target', 'miniprogram'];

/** Each makes its files, and gives the error's id and the command's arguments. */
const HOPELESS = {
  'verifying at a vast size': () => ['limit-exceeded', [widening(), ...output('o.onnx'), '--verify', ...atSide(4096)]],
  'verifying open sizes on a vast sample': () => [
    'limit-exceeded',
    [widening(), ...output('o.onnx'), '--verify', ...npySample(4096)],
  ],
  'running at a vast size': () => ['limit-exceeded', ['run', tiny, ...atSide(8000)]],
  'running a vast sample that fits': () => ['limit-exceeded', ['run', tiny, ...atSide(8000), ...npySample(8000)]],
  'printing a vast answer': () => ['limit-exceeded', ['run', tiny, ...atSide(3600), '--outputs', 'conv2d_0']],
  'a sample of 1.5 GB': () => ['limit-exceeded', ['run', tiny, ...rawSample(1.5e9)]],
  'a sample of 900 MB that does not fit': () => ['wrong-sample', ['check', tiny, ...rawSample(9e8)]],
  '500 MB for a mini-program': () => ['miniprogram-too-large', [layersOfPaddleJs(30), ...output(), ...MINI]],
  '500 MB of Paddle weights for a mini-program, in int8': () => [
    'miniprogram-too-large',
    [layersOfPaddle(30), ...output(), ...MINI, '--precision', 'int8'],
  ],
  'a large chunk that is cut short': () => ['weights-mismatch', [layersOfPaddleJs(60, 9e8), ...output()]],
  'over 1 GB of weights in many files': () => ['limit-exceeded', [layersOfPaddle(70), ...output()]],
  'an archive of 900 MB': () => [
    'archive-too-large',
    ['inspect', join(folderWith({ 'a.zip': 'PK\x03\x04' }, { 'a.zip': 9e8 }), 'a.zip')],
  ],
};

module.exports = { HOPELESS, PRINT_PEAK_MEMORY };
