// "Try it".
const { join } = require('node:path');
const { build } = require('esbuild');
const { optimize } = require('../../dist/node.cjs');
const { root } = require('../support/index.cjs');
const { pdmodelFiles } = require('../support/paddle-pdmodel.cjs');
const models = require('../support/web-models.cjs');
const { visitInEachTest } = require('../support/web-page.cjs');

const { DETECTOR, DETECTOR_RECIPE, PADDLE, RECOGNIZER, SMALL, TEXT_DETECTOR, floats, inFolder, paddleJsChain } = models;
const visit = visitInEachTest('--use-fake-device-for-media-stream');
const column = (name) => visit.page.getByRole('region', { name, exact: true });

/** Runs in a page: white, with a black bar. */
function drawBar() {
  const canvas = new OffscreenCanvas(200, 100);
  const pen = canvas.getContext('2d');
  pen.fillStyle = '#fff';
  pen.fillRect(0, 0, 200, 100);
  pen.fillStyle = '#000';
  pen.fillRect(40, 40, 120, 20);
  return canvas;
}

const pasteBar = () =>
  visit.page.evaluate(`(${drawBar})().convertToBlob().then((blob) => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([blob], 'image.png', { type: 'image/png' }));
    dispatchEvent(new ClipboardEvent('paste', { clipboardData }));
  })`);

async function tryOnBar() {
  await pasteBar();
  await visit.button('Use the test pattern').waitFor();
  return visit.tryIt();
}

/** Bundles the page's snippet as an application would, and runs it on the bar, with the downloads under /models. */
async function runSnippet(downloads, variable) {
  const snippet = await visit.page.getByRole('group', { name: 'The code that ran' }).locator('code').innerText();
  const contents = `const picture = (${drawBar})();\n${snippet}\nexport default ${variable};`;
  const options = { bundle: true, format: 'esm', write: false, external: ['fs'], tsconfigRaw: {} };
  const { outputFiles } = await build({ stdin: { contents, resolveDir: root }, ...options });
  const served = { '': '', 'app.js': outputFiles[0].text, ...inFolder('models', downloads) };
  const page = await visit.browser.newPage();
  await page.route('**', (route) => {
    const path = new URL(route.request().url()).pathname.slice(1);
    return route.fulfill({ body: served[path] ?? '', contentType: path ? 'text/javascript' : 'text/html' });
  });
  await page.goto(visit.url);
  return page.evaluate("import('/app.js').then((app) => app.default)").finally(() => page.close());
}

const megabytes = async (name) => {
  const [, amount, unit] = /GPU memory\s+([\d.]+) ([KM]B)/.exec(await column(name).innerText());
  return amount / (unit === 'KB' ? 1000 : 1);
};

test('runs the sample beside its original, with times and measured memory', async () => {
  await visit.click('Try the sample');
  expect(await visit.tryIt()).toMatch(/Result[^]*Start-up[^]*Prediction\s+[\d.]+ m?s[^]*Original[^]*The answers agree/);
  expect(await megabytes('Original')).toBeGreaterThan(5 * (await megabytes('Result')));
  expect(visit.requests.join()).not.toContain('ort-wasm');
});

test('plays a half-float phone', async () => {
  // Near 1000, half floats are half a unit apart.
  const steps = [
    ['scale', 'raised', { scale: 1, bias: 1000 }],
    ['pool2d', 'pooled', { pooling_type: 'avg', ksize: [3, 3], strides: [1, 1], paddings: [1, 1] }],
    ['scale', 'answer', { scale: 1, bias: -1000 }],
  ];
  await visit.dropModel(paddleJsChain(steps));
  expect(await visit.tryIt()).toContain('The answers agree');
  const whole = await megabytes('Result');
  await visit.page.getByRole('switch', { name: /^Half-float phone/ }).check();
  expect(await visit.tryIt()).toMatch(/Half floats change the answers[^]*on the CPU/);
  expect(await megabytes('Result')).toBeLessThan(whole);
});

test('names classes, on a picture from the camera', async () => {
  await visit.context.grantPermissions(['camera']);
  await visit.dropModel({ ...PADDLE, 'labels.txt': 'red\ngreen\nblue\n' });
  await visit.type('Input size', '1,3,16,16');
  await visit.tryIt();
  await visit.button('Camera').click();
  const stream = await visit.page.locator('video').evaluateHandle((video) => video.srcObject);
  await visit.button('Take the picture').click();
  expect(await visit.tryIt()).toMatch(/Result[^]*green[^]*Original[^]*green[^]*The answers agree/);
  expect(await stream.evaluate(({ active }) => active)).toBe(false);
});

test('the camera goes off with its tab', async () => {
  await visit.context.grantPermissions(['camera']);
  await visit.dropModel(PADDLE);
  await visit.type('Input size', '1,3,16,16');
  await visit.tryIt();
  await visit.button('Camera').click();
  const stream = await visit.page.locator('video').evaluateHandle((video) => video.srcObject);
  await visit.page.waitForFunction(() => !document.querySelector('video').paused);
  await visit.page.getByRole('tab', { name: 'Graphs' }).click();
  await visit.page.waitForFunction((stream) => !stream.active, stream);
  expect(await visit.tryIt()).toContain('The answers agree');
});

test('draws boxes, agrees whatever the order of the rows, and offers the code that it ran', async () => {
  await visit.dropModel({ ...DETECTOR, 'infer_cfg.yml': DETECTOR_RECIPE });
  await visit.click('Optimize');
  expect(await tryOnBar()).toContain('The answers agree');
  const rows = await column('Result').locator('.scores li').allInnerTexts();
  const { boxes } = await runSnippet(inFolder('net-opt', await visit.download()), 'result');
  expect(boxes.length).toBeGreaterThan(1);
  expect(rows[0].split(/\s+/)).toEqual([boxes[0].label, String(Number(boxes[0].score.toPrecision(3)))]);

  const [left, top, right] = boxes[0].box;
  const edge = await column('Result')
    .locator('canvas')
    .evaluate(
      (canvas, spot) => [...canvas.getContext('2d').getImageData(...spot, 1, 1).data],
      [right - 1 || left, top + 12].map(Math.floor),
    );
  expect(new Set(edge.slice(0, 3)).size).toBeGreaterThan(1);
});

test('runs an ONNX original, and a result that has parts on the CPU', async () => {
  await visit.drop({ 'net.onnx': (await optimize({ files: DETECTOR }, { format: 'onnx' })).files['model.onnx'] });
  await visit.click('Run these on the CPU');
  expect(await visit.text('.tab-panel')).toContain('cpu-fallback');
  expect(await tryOnBar()).toMatch(/Result[^]*Class \d[^]*GPU memory[^]*Original[^]*Class \d[^]*The answers agree/);
});

test('does not skip a step of a recipe that it cannot do, until the pixel values are chosen', async () => {
  const recipe = DETECTOR_RECIPE.replace('{ type: Permute }', '{ type: Shimmer }');
  await visit.dropModel({ ...DETECTOR, 'infer_cfg.yml': recipe });
  await visit.click('Optimize');
  expect(await visit.tryIt()).toMatch(/unsupported-recipe[^]*Shimmer[^]*choose the pixel values/);
  await visit.page.getByLabel('Pixel values').selectOption('0 to 1');
  expect(await visit.tryIt()).toContain('The answers agree');
});

test('reads text with a detector and a recognizer, once it has their dictionary', async () => {
  await visit.drop({ ...inFolder('det', TEXT_DETECTOR), ...inFolder('rec', RECOGNIZER) });
  await visit.button('Choose the dictionary').waitFor();
  await visit.drop({ 'my_dict.txt': [...'字123456789'].join('\n') });
  await visit.type('Input size', '1,3,96,192');
  expect(await tryOnBar()).toMatch(/Result[^]*字[^]*Both read the same text/);

  const downloads = inFolder('det-opt', await visit.download());
  await visit.choose('Recognizer');
  Object.assign(downloads, inFolder('rec-opt', await visit.download()));
  expect(await runSnippet(downloads, 'lines')).toMatchObject([{ text: '字' }]);
});

test('draws a mask, and keypoints if that is the task that is chosen', async () => {
  const weights = { filter: floats([2, 3, 1, 1], [1, 1, 1, -1, -1, -1]) };
  const ops = [
    ['conv2d', { Input: 'x', Filter: 'filter' }, { Output: 'planes' }, { strides: [1, 1], paddings: [0, 0] }],
  ];
  await visit.dropModel(pdmodelFiles({ inputs: { x: { shape: [1, 3, 20, 40] } }, weights, ops, outputs: ['planes'] }));
  expect(await tryOnBar()).toMatch(/Class 0\s+0\.8\d+\s+Class 1\s+0\.1/);
  await visit.page.getByRole('combobox', { name: /^Task/ }).selectOption('Keypoints');
  expect(await visit.tryIt()).toMatch(/Point 0[^]*Point 1[^]*task: 'keypoints'/);
  await visit.page.getByRole('combobox', { name: /^Task/ }).selectOption('Boxes');
  expect(await visit.tryIt()).toMatch(/wrong-task[^]*Choose another task/);
});

test('draws a mask from an output that has no batch, as those of old Paddle.js models have not', async () => {
  const weights = { filter: floats([2, 3, 1, 1], [1, 1, 1, -1, -1, -1]) };
  const ops = [
    ['conv2d', { Input: 'x', Filter: 'filter' }, { Output: 'planes' }, { strides: [1, 1], paddings: [0, 0] }],
    ['reshape2', { X: 'planes' }, 'logits', { shape: [2, 20, 40] }],
    ['softmax', { X: 'logits' }, 'odds', { axis: 0 }],
  ];
  await visit.dropModel(pdmodelFiles({ inputs: { x: { shape: [1, 3, 20, 40] } }, weights, ops, outputs: ['odds'] }));
  expect(await tryOnBar()).toMatch(/Class 0\s+0\.8\d+\s+Class 1\s+0\.1/);
});

test("runs a mini-program's packed weights, and ONNX under a sub-path, and blames a failure on the runtime", async () => {
  const server = await require('esbuild').context({});
  try {
    const { port } = await server.serve({ host: '127.0.0.1', port: 0, servedir: join(visit.site.folder, '..') });
    await visit.open({}, `http://127.0.0.1:${port}/site/`);
    await visit.dropModel(SMALL);
    await visit.choose('float16');
    await visit.choose('Mini-program');
    expect(await visit.tryIt()).toMatch(/The answers agree|Smaller weights change the answers/);
    await visit.choose('float32');
    await visit.choose('ONNX');
    expect(await visit.tryIt()).toMatch(/ONNX Runtime Web[^]*The answers agree/);

    await visit.context.route('**/ort-wasm*.wasm', (route) => route.fulfill({ body: 'not WebAssembly' }));
    await visit.button('Run again').click();
    expect(await visit.tryIt()).toMatch(/run-failed\s+ONNX Runtime Web could not run the model/);
    // The runtime logs the failure too.
    visit.errors = visit.errors.filter((error) => !/wasm|WebAssembly/.test(error));
  } finally {
    await server.dispose();
  }
});

test.each([
  ['cannot run the original', ['swish', 'answer', { beta: 1 }]],
  [
    'gets the original wrong',
    [
      'conv2d',
      'answer',
      { paddings: [0, 2, 1, 1], strides: [1, 1], dilations: [1, 1], groups: 1, fuse_relu: false },
      { Filter: ['filter'] },
    ],
  ],
])('runs the original on the CPU when Paddle.js %s', async (remark, step) => {
  await visit.dropModel(paddleJsChain([step]));
  expect(await visit.tryIt()).toMatch(new RegExp(`on the CPU[^]*The answers agree[^]*Paddle.js ${remark}`));
});
