// An application imports models of every format, and opens what the imports give.
const { join } = require('node:path');
const { evaluate, optimize } = require('../../dist/node.cjs');
const { openModel } = require('../../dist/run.cjs');
const { TOLERANCE, difference, randomValues, readFolder, root } = require('../support/index.cjs');
const { pdmodelFiles } = require('../support/paddle-pdmodel.cjs');
const { Pir } = require('../support/paddle-pir.cjs');
const { randomTensor } = require('../support/paddle-weights.cjs');
const { under, usePages, useProjects } = require('../support/project.cjs');
const { pictureOf } = require('../tasks/support.cjs');

const newProject = useProjects();
const open = usePages();
const SHAPE = [1, 3, 6, 8];
const [picture, sample] = [pictureOf(31, 20), [...randomValues(SHAPE)]];

const withRecipe = {
  ...pdmodelFiles({
    inputs: { x: { shape: [-1, 3, -1, -1] } },
    weights: { w: randomTensor([2, 3, 3, 3], 1) },
    ops: [
      ['conv2d', { Input: 'x', Filter: 'w' }, { Output: 'features' }],
      ['reduce_mean', { X: 'features' }, 'y', { dim: [2, 3] }],
    ],
    outputs: ['y'],
  }),
  'inference.yml': JSON.stringify({
    PreProcess: {
      transform_ops: [
        { ResizeImage: { size: [8, 6] } },
        { NormalizeImage: { mean: [0, 0, 0], std: [1, 2, 4], scale: 0.01, order: '' } },
        { ToCHWImage: null },
      ],
    },
    PostProcess: { Topk: { topk: 2, label_list: ['cat', 'dog'] } },
  }),
};

/** Paddle.js has no sine. */
function withSine() {
  const [pir, type] = [new Pir(), { shape: SHAPE }];
  const product = pir.op('multiply', [pir.input('x', type), pir.input('gain', { shape: [1] })], {}, type);
  return pir.files(pir.op('sin', [pir.op('relu', [product], {}, type)], {}, type));
}

const APP = `
  import * as paddlejs from '@paddlejs/paddlejs-core';
  import '@paddlejs/paddlejs-backend-webgl';
  import { openModel } from 'paddlejs-opt/run';
  import pets from './pets?inputShape=${SHAPE}&paddlejs';
  import letters from './letters/net.onnx?task=classify&labels=labels.txt&paddlejs';
  import asOnnx from './letters/net.onnx?format=onnx&precision=f16&task=classify&labels=labels.txt&paddlejs';
  import inParts from './sine?inputValues=gain=2&cpuFallback&paddlejs';

  const picture = ${JSON.stringify({ ...picture, data: [...picture.data] })};
  const classesOf = async (...args) => (await (await openModel(...args)).predict(picture)).classes;
  async function main() {
    const { outputs } = await (await openModel(inParts, { paddlejs })).run(${JSON.stringify(sample)});
    document.querySelector('output').textContent = JSON.stringify({
      classes: [await classesOf(pets, { paddlejs }), await classesOf(letters, { paddlejs }), await classesOf(asOnnx)],
      onnxName: asOnnx.modelPath.split('/').pop(),
      waves: [...outputs[0].data],
    });
  }
  main();`;

async function classesOf(files, options) {
  const { classes } = await (await openModel({ files }, options)).predict(picture);
  return classes.map((each) => ({ ...each, label: each.label ?? 'a label', score: expect.closeTo(each.score, 2) }));
}

test.each(['vite', 'vite8'])(
  'each import opens with openModel, from a build of %s and its dev server',
  async (vite) => {
    const tiny = readFolder(join(root, 'examples/tiny-model'));
    const { files: onnx } = await optimize({ files: tiny }, { format: 'onnx' });
    const project = newProject(
      {
        ...under('pets', withRecipe),
        ...under('letters', { 'net.onnx': onnx['model.onnx'], 'labels.txt': 'a\nb\nc\nd\n' }),
        ...under('sine', withSine()),
        'main.js': APP,
        'index.html': '<output></output><script type="module" src="./main.js"></script>',
        'vite.config.mjs':
          "import paddlejs from 'paddlejs-opt/vite';\nexport default { base: '/sub/', plugins: [paddlejs()] };",
      },
      { vite },
    );
    const letters = await classesOf(tiny, { task: 'classify', labels: [...'abcd'] });
    const expected = { classes: [await classesOf(withRecipe), letters, letters], onnxName: 'model.onnx' };
    const { outputs } = await evaluate({ files: withSine() }, { inputValues: { gain: [2] }, sample });

    await project.buildWithVite();
    for (const url of [await project.serve('dist', '/sub/'), await project.serveWithVite()]) {
      const { waves, ...shown } = await (await open(url)).shown();
      expect(shown).toEqual(expected);
      expect(difference(outputs[0].data, waves)).toBeLessThan(TOLERANCE);
    }
  },
);
