// Scripts written for paddlejsconverter change nothing but the command's name.
const { symlinkSync } = require('node:fs');
const { join } = require('node:path');
const { cli, cliWithHook, readFolder, scratchFolder } = require('../support/index.cjs');
const { AFFINE, LAYOUTS, expectAnswer } = require('../support/paddle-affine.cjs');
const { pdmodel, pdmodelFiles } = require('../support/paddle-pdmodel.cjs');
const { combinedFile, randomTensor } = require('../support/paddle-weights.cjs');

function convert(...flags) {
  const output = join(scratchFolder(), 'out');
  const { status, stderr } = cli(...flags, `--outputDir=${output}`);
  expect({ status, stderr }).toMatchObject({ status: 0 });
  const files = readFolder(output);
  return { files, stderr, model: JSON.parse(files['model.json']) };
}

const inputDir = (files) => `--inputDir=${scratchFolder(files)}`;

test('--paramPath wins over the parameters beside --modelPath', () => {
  const { bias, factor } = AFFINE.weights;
  const folder = scratchFolder({
    'graph/inference.pdmodel': LAYOUTS.pdmodel['inference.pdmodel'],
    'graph/inference.pdiparams': combinedFile({ bias: factor, factor: bias }),
    'weights/best': LAYOUTS.pdmodel['inference.pdiparams'],
  });
  const flags = [`--modelPath=${folder}/graph/inference.pdmodel`, '--paramPath', `${folder}/weights/best`];
  return expectAnswer({ files: convert(...flags, '--useGPUOpt=True').files });
});

test('a --paramPath that does not exist is an error', () => {
  const folder = scratchFolder(LAYOUTS.pdmodel);
  const result = cli(
    `--modelPath=${folder}/inference.pdmodel`,
    `--paramPath=${folder}/typo`,
    `--outputDir=${folder}/out`,
  );
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('typo') });
});

test.each(Object.keys(LAYOUTS))('--inputDir takes a %s model', (layout) =>
  expectAnswer({ files: convert(inputDir(LAYOUTS[layout]), '--useGPUOpt').files }),
);

const withWeightNamed = (name) => ({
  ...AFFINE,
  weights: { factor: AFFINE.weights.factor, [name]: AFFINE.weights.bias },
  ops: [AFFINE.ops[0], ['elementwise_add', { X: 'scaled', Y: name }, 'y']],
});

test.each([
  ['__model__', 'layer/bias'],
  ['model', 'a/b'],
  ['inference.pdmodel', '第一层/a rather long name, with spaces/and.dots/bias'],
])('beside %s, the tensor %s is found in its subfolder', async (modelName, name) => {
  const { factor, bias } = LAYOUTS.separate;
  const model = pdmodel(withWeightNamed(name));
  const folder = scratchFolder({ [modelName]: model, factor, [name]: bias, [`older/${modelName}`]: model });
  for (const input of [folder, join(folder, modelName)]) await expectAnswer({ files: convert(input).files });
});

test('only the subfolders that a model names are listed, and they may be links', () => {
  const { factor, bias } = LAYOUTS.separate;
  const folder = scratchFolder({ __model__: pdmodel(withWeightNamed('layer/bias')), factor, 'images/1/a.jpg': '' });
  symlinkSync(scratchFolder({ bias }), join(folder, 'layer'));
  symlinkSync('.', join(folder, 'layer/layer'));
  symlinkSync('loop', join(folder, 'loop'));
  const hook = `import fs from 'node:fs'; import { syncBuiltinESMExports } from 'node:module';
    const { readdirSync } = fs;
    fs.readdirSync = (path) => (console.error(path), readdirSync(path));
    syncBuiltinESMExports();`;
  const { status, stderr } = cliWithHook(hook, 'run', folder);
  expect({ status, listed: stderr.trim().split('\n') }).toEqual({ status: 0, listed: [folder, join(folder, 'layer')] });
});

test("a tensor's name cannot lead out of the model's folder", () => {
  const { factor, bias } = LAYOUTS.separate;
  const folder = scratchFolder({
    'model/__model__': pdmodel(withWeightNamed('../bias')),
    'model/factor': factor,
    bias,
  });
  const result = cli(join(folder, 'model'), '-o', scratchFolder());
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('missing-file') });
});

test('--sliceDataSize sets the size of the chunks', () => {
  const files = pdmodelFiles({
    inputs: { x: { shape: [1, 3, 8, 8] } },
    weights: { w: randomTensor([24, 3, 3, 3], 1) },
    ops: [['conv2d', { Input: 'x', Filter: 'w' }, { Output: 'y' }]],
    outputs: ['y'],
  });
  const result = convert(inputDir(files), '--sliceDataSize=1');
  expect([result.model.chunkNum, result.files['chunk_1.dat'].length]).toEqual([3, 1024]);
});

test('--disableOptimize leaves ops that could be merged', async () => {
  const ops = [
    ...AFFINE.ops,
    ['scale', { X: 'y' }, 'double', { scale: 2 }],
    ['scale', { X: 'double' }, 'z', { scale: 0.5 }],
  ];
  const input = inputDir(pdmodelFiles({ ...AFFINE, ops, outputs: ['z'] }));
  const [optimized, plain] = [0, 1].map((off) => convert(input, `--disableOptimize=${off}`));
  expect(plain.model.ops.length).toBeGreaterThan(optimized.model.ops.length);
  await expectAnswer({ files: plain.files });
});

test('--logModelInfo describes the input', () => {
  const [quiet, logged] = [0, 1].map((on) => convert(inputDir(LAYOUTS.pdmodel), `--logModelInfo=${on}`).stderr);
  expect(logged).toContain('pdmodel');
  expect(logged.length).toBeGreaterThan(quiet.length);
});

test("an ONNX export can go in the model's own folder, twice", () => {
  const folder = scratchFolder(LAYOUTS.pdmodel);
  expect([1, 2].map(() => cli(folder, '-o', join(folder, 'model.onnx')).status)).toEqual([0, 0]);
});
