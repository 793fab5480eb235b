// Devices that cannot draw into float32 textures. Chromium plays them by hiding what they lack.
const { evaluate, optimize } = require('../../dist/node.cjs');
const { TOLERANCE, difference, randomValues } = require('../support/index.cjs');
const { pdmodelFiles } = require('../support/paddle-pdmodel.cjs');
const { randomTensor } = require('../support/paddle-weights.cjs');
const { openRunPages } = require('../support/run-page.cjs');

const input = Array.from(randomValues([1, 3, 6, 8]));
const modelWith = (bias, ...last) => ({
  files: pdmodelFiles({
    inputs: { x: { shape: [1, 3, 6, 8] } },
    weights: { filter: randomTensor([3, 3, 3, 3], 1) },
    ops: [
      ['conv2d', { Input: 'x', Filter: 'filter' }, { Output: 'features' }, { paddings: [1, 1] }],
      ['scale', { X: 'features' }, 'raised', { bias }],
      ['pool2d', { X: 'raised' }, 'peaks', { pooling_type: 'max', ksize: [3, 3], strides: [1, 1], paddings: [1, 1] }],
      ['elementwise_sub', { X: 'peaks', Y: 'raised' }, 'gaps', { axis: -1 }],
      ...last.map((type) => [type, { X: 'gaps' }, 'y']),
    ],
    outputs: [last.length ? 'y' : 'gaps'],
  }),
});
// Half floats near 3000 are 2 apart, which leaves little of the differences.
const sources = { safe: modelWith(0), touchy: modelWith(3000), 'in parts': modelWith(3000, 'sin') };

// Each runs in the page.
const DEVICES = {
  'WebGL 2 with half floats': () => {
    const { prototype } = WebGL2RenderingContext;
    const { getExtension } = prototype;
    prototype.getExtension = function (name) {
      return name === 'EXT_color_buffer_float' ? null : getExtension.call(this, name);
    };
  },
  'WebGL 1 with half floats': () => {
    const { prototype } = WebGLRenderingContext;
    const { texImage2D, checkFramebufferStatus } = prototype;
    let lastType;
    prototype.texImage2D = function (...args) {
      lastType = args[7];
      return texImage2D.apply(this, args);
    };
    prototype.checkFramebufferStatus = function (target) {
      return lastType === this.FLOAT ? this.FRAMEBUFFER_UNSUPPORTED : checkFramebufferStatus.call(this, target);
    };
  },
};

let pages;
const models = {};
beforeAll(async () => {
  pages = await openRunPages();
  for (const [name, source] of Object.entries(sources)) {
    const { files, model } = await optimize(source, { cpuFallback: true });
    model.optimizer = { ...model.optimizer, halfFloatsSafe: name === 'safe' || undefined };
    const url = pages.serve({ ...files, 'model.json': JSON.stringify(model) });
    models[name] = { url, answer: (await evaluate(source, { sample: input })).outputs[0].data };
  }
});
afterAll(() => pages.close());

async function outcomeOf(page, name) {
  const { url, answer } = models[name];
  const { values, isOnGpu } = await page.evaluate(
    async ({ url, input }) => {
      const model = await window.run.openModel(url, { paddlejs: window.core });
      return { values: [...(await model.run(input)).outputs[0].data], isOnGpu: model.gpuBytes !== null };
    },
    { url, input },
  );
  const error = difference(answer, values);
  return [isOnGpu ? 'GPU' : 'CPU', error < TOLERANCE / 100 ? 'exact' : error < 0.01 ? 'near' : 'far off'];
}

test.each(Object.keys(DEVICES))('on %s, only a model that is known to be safe stays on the GPU', async (device) => {
  const page = await pages.open({ hasWebGl2: device.startsWith('WebGL 2') });
  await page.evaluate(DEVICES[device]);
  expect(await outcomeOf(page, 'touchy')).toEqual(['CPU', 'exact']);
  expect(await outcomeOf(page, 'in parts')).toEqual(['CPU', 'exact']);
  expect(await outcomeOf(page, 'safe')).toEqual(['GPU', 'near']);
  expect(await page.evaluate(() => !!window.core.env.get('webgl_force_half_float_texture'))).toBe(false);

  await page.evaluate(() => window.core.env.set('webgl_force_half_float_texture', true));
  expect(await outcomeOf(page, 'touchy')).toEqual(['GPU', 'far off']);
  expect(page.errors).toEqual([]);
});

test('a device with float32 runs any model on the GPU', async () => {
  const [place, error] = await outcomeOf(await pages.open(), 'touchy');
  expect([place, error]).toEqual(['GPU', expect.stringMatching(/exact|near/)]);
});

test('a device whose shaders compute in half floats runs no model on the GPU', async () => {
  const page = await pages.open();
  await page.evaluate(
    () => void (WebGL2RenderingContext.prototype.getShaderPrecisionFormat = () => ({ precision: 10 })),
  );
  expect(await outcomeOf(page, 'safe')).toEqual(['CPU', 'exact']);
});
