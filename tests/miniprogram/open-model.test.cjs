// `paddlejs-opt/run` inside the simulation, where there is no fetch, no TextDecoder and no document.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { optimize } = require('../../dist/node.cjs');
const { fixtures, sample } = require('../support/fixtures.cjs');
const { TOLERANCE, difference, readFolder, root } = require('../support/index.cjs');
const { filesUnder, packedPackages, under, usePages, useProjects } = require('../support/project.cjs');
const toy = require('../support/toy-ocr.cjs');
const { launch } = require('../support/wechat.cjs');
const { pictureOf } = require('../tasks/support.cjs');

const newProject = useProjects();
const open = usePages();
const { 'prediction.json': prediction, ...classifier } = readFolder(join(fixtures, 'recipe-1'));
const expectedClasses = JSON.parse(prediction).classes.map((each) => ({
  ...each,
  score: expect.closeTo(each.score, 3),
}));
const picture = pictureOf(31, 20);
const converted = async () => (await optimize({ files: classifier }, { target: 'miniprogram' })).files;

function openOnCore(model) {
  const app = "module.exports = require('paddlejs-opt/run').openModel(require('./m/model.js'));";
  return launch({ ...packedPackages('paddlejs-opt'), ...under('m', model), 'app.js': app })('app.js');
}

test('a model predicts on the core', async () => {
  const model = await openOnCore(await converted());
  expect((await model.predict(picture)).classes).toEqual(expectedClasses);
});

test('OCR reads a picture on the core', async () => {
  const target = 'miniprogram';
  const app = `const { openOcr, pageText } = require('paddlejs-opt/run');
    const opening = openOcr({ detector: require('./det/model.js'), recognizer: require('./rec/model.js') });
    module.exports = (page) => opening.then((ocr) => ocr.read(page)).then(pageText);`;
  const read = launch({
    ...packedPackages('paddlejs-opt'),
    ...under('det', (await optimize(toy.detector(64, 64), { target })).files),
    ...under('rec', (await optimize(toy.recognizer(), { target, labels: toy.CHARACTERS })).files),
    'app.js': app,
  })('app.js');
  expect(await read(toy.pageOf(140, 50, [['RGBBG', 70, 25]]))).toBe('RGBBG');
});

test('a model.json among files is parsed', async () => {
  const { openModel } = launch(packedPackages('paddlejs-opt'))('miniprogram_npm/paddlejs-opt/run.js');
  await expect(openModel({ files: classifier }, { onnxruntime: {} })).rejects.toThrow('pass { paddlejs }');
});

test('what version 0.1 wrote still opens', async () => {
  const model = await openOnCore(filesUnder(join(fixtures, '0.1/miniprogram')));
  const { outputs } = await model.run(sample);
  expect(difference(require('../fixtures/0.1/answers.json').f32, outputs[0].data)).toBeLessThan(TOLERANCE);
});

const WITHOUT_FLOAT32 = `const gl = paddlejs.env.get('canvas').getContext('webgl2');
  const getExtension = gl.getExtension.bind(gl);
  gl.getExtension = (name) => (name === 'EXT_color_buffer_float' ? null : getExtension(name));`;

test.each([
  ['on Paddle.js, with the canvas that the plugin gives', '', true],
  ['on the CPU, if that canvas only has half floats and they are not known to be safe', WITHOUT_FLOAT32, false],
])('a model predicts %s', async (_, setUp, isOnGpu) => {
  const project = newProject();
  const files = {
    ...packedPackages('paddlejs-opt', '@paddlejs/paddlejs-core', '@paddlejs/paddlejs-backend-webgl'),
    ...under('m', await converted()),
    'app.js': readFileSync(join(root, 'examples/miniprogram/app.js')),
    'app.json': '{ "pages": ["page"] }',
    'page.js': `Page({
      data: {},
      async onLoad() {
        const paddlejs = require('@paddlejs/paddlejs-core');
        ${setUp}
        const stored = await require('./m/model.js').read();
        stored.json.optimizer = {}; // As if the conversion had not measured half floats.
        const source = { load() {}, read: async () => stored };
        const model = await require('paddlejs-opt/run').openModel(source, { paddlejs });
        const { classes } = await model.predict(${JSON.stringify({ ...picture, data: [...picture.data] })});
        this.setData({ classes, isOnGpu: model.gpuBytes > 0 });
        await model.dispose();
      },
    });`,
  };
  const page = await open(await project.serveMiniProgram(files));
  expect(await page.shown()).toEqual({ classes: expectedClasses, isOnGpu });
});
