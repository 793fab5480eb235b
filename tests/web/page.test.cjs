// The page, in Chromium. One file, as its tests share one build of web/dist.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { join, relative } = require('node:path');
const { gzipSync } = require('node:zlib');
const { zipSync } = require('fflate');
const { listPasses } = require('../../dist/node.cjs');
const { root, scratchFolder } = require('../support/index.cjs');
const { ADD_BIAS, LONG, PADDLE, SMALL, inFolder, paddleJsChain, tarOf } = require('../support/web-models.cjs');
const { Visit, startSite } = require('../support/web-page.cjs');

let site, visit, page;

async function revisit(options, url = site.url) {
  await visit?.context.close();
  visit = await Visit.open({ ...site, url }, options);
  page = visit.page;
}

beforeAll(async () => (site = await startSite()));
afterAll(() => site?.stop());

beforeEach(() => revisit());

// Whatever a test did, nothing was sent anywhere, and nothing came from another origin.
afterEach(() => {
  expect(visit.requests.filter((request) => !request.startsWith(`GET ${visit.url}`))).toEqual([]);
  expect(visit.errors).toEqual([]);
});

/** Writes files to the disk, and gives the path of the first one's top folder, or of that file itself. */
const write = (files) => join(scratchFolder(files), Object.keys(files)[0].split('/')[0]);

const dropModel = (files, name = 'net') => visit.drop(write(inFolder(name, files)));

/** Pastes the page's own command into a shell beside `inputs`, and expects the download's bytes and nothing else. */
async function expectSameAsCommandLine(output, inputs = inFolder('net', SMALL)) {
  const folder = scratchFolder(inputs);
  const command = await visit.text('.settings pre');
  const script = command.replace(/^npx paddlejs-opt /, '"$0" "$1" ');
  execFileSync('sh', ['-c', script, process.execPath, join(root, 'dist/cli.js')], { cwd: folder, stdio: 'pipe' });
  const path = join(folder, output);
  const isOnnx = output.endsWith('.onnx');
  const paths = isOnnx ? [path] : fs.readdirSync(path, { recursive: true }).map((name) => join(path, name));
  const files = paths.filter((each) => fs.statSync(each).isFile());
  const written = files.map((file) => [relative(isOnnx ? folder : path, file), fs.readFileSync(file)]);
  expect(await visit.download()).toEqual(Object.fromEntries(written));
  expect(fs.readdirSync(folder)).toHaveLength(2);
  return command;
}

describe('the download', () => {
  test('of a Paddle.js folder is what the command line writes, whatever the settings', async () => {
    expect(await dropModel(SMALL)).toBe('done');
    expect(await visit.text('.figure:first-child')).toMatch(/Ops\s+1\s+was 3/);
    expect(await expectSameAsCommandLine('net-opt')).toBe('npx paddlejs-opt net -o net-opt');

    await page.getByText('Passes', { exact: true }).click();
    const optional = (await listPasses()).filter(({ required }) => !required);
    expect(await page.locator('.pass-switches input').count()).toBe(optional.length);
    await page.getByRole('switch', { name: /^fold-into-producer/ }).uncheck();
    await visit.type('Cut at', 'biased');
    expect(await expectSameAsCommandLine('net-opt')).toMatch(/--outputs biased --disable fold-into-producer$/);

    await visit.choose('float16');
    await visit.choose('Mini-program');
    expect(await expectSameAsCommandLine('net-opt')).toMatch(/--target miniprogram --precision f16$/);
    await visit.choose('ONNX');
    await visit.type('Opset', '13');
    expect(await expectSameAsCommandLine('net.onnx')).toMatch(/--opset 13$/);
  });

  test('of a Paddle tar file is too, once the page has asked for the input size', async () => {
    const files = inFolder('cls_infer', PADDLE);
    await visit.drop(write({ 'cls_infer.tar': tarOf(files) }));
    expect(await visit.text('.notice h2')).toBe('What size is the input?');
    for (const key of ['1', '6', 'Tab', '2', '4', 'Enter']) await page.keyboard.press(key);
    expect(await visit.settled()).toBe('done');
    expect(await expectSameAsCommandLine('cls_infer-opt', files)).toMatch(/--input-shape 1,3,16,24$/);
    expect(await visit.tryIt()).toMatch(/The answers agree[^]*Reference[^]*Class 2[^]*Result[^]*Class 2/);
  });

  test.each([
    ['net.zip', () => zipSync({ ...inFolder('.', SMALL), '__MACOSX/._model.json': new Uint8Array(9) })],
    ['other.tar.gz', () => gzipSync(tarOf(inFolder('net', SMALL)))],
  ])('of %s is too', async (name, archive) => {
    expect(await visit.drop(write({ [name]: archive() }))).toBe('done');
    await expectSameAsCommandLine('net-opt');
  });
});

describe('files', () => {
  test('that are missing are named, and taken from later drops', async () => {
    await dropModel({ 'chunk_1.dat': SMALL['chunk_1.dat'] });
    expect(await visit.text('.notice')).toContain('model.json');
    await visit.drop(write({ 'model.json': SMALL['model.json'] }));
    expect(await visit.text('.notice h2')).toBe('chunk_2.dat is missing');
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), visit.button('Choose files').click()]);
    await chooser.setFiles(write({ 'chunk_2.dat': SMALL['chunk_2.dat'] }));
    await page.locator('main[data-state=done]').waitFor();
    await expectSameAsCommandLine('net-opt');
  });

  test('of a broken model give its diagnostic and no download, and the next model starts afresh', async () => {
    expect(await dropModel({ ...SMALL, 'chunk_2.dat': Buffer.alloc(4) })).toBe('failed');
    expect(await visit.text('[role=alert]')).toMatch(/weights-mismatch[^]*too short/);
    expect(await visit.button(/^Download/).isDisabled()).toBe(true);
    expect(await dropModel(SMALL, 'whole')).toBe('done');
    expect(await visit.text('h1')).toBe('whole');
  });

  test('of several models lead to a choice', async () => {
    const models = { ...inFolder('det', SMALL), ...inFolder('rec', paddleJsChain([['sigmoid', 'odds']])) };
    await dropModel(models);
    await visit.button('rec/model.json').click();
    expect(await visit.settled()).toBe('done');
    await expectSameAsCommandLine('rec-opt', inFolder('net', models));
  });

  test('in an archive that is damaged or too large are refused', async () => {
    const zipWith = (damage) => {
      const zip = Buffer.from(zipSync(inFolder('net', SMALL), { level: 0 }));
      damage(zip);
      return zip;
    };
    const archives = {
      'flipped.zip': [zipWith((zip) => (zip[zip.indexOf(SMALL['chunk_1.dat'])] ^= 1)), 'a checksum is wrong'],
      'huge.zip': [zipWith((zip) => zip.writeUInt32LE(6e8, zip.indexOf('PK\x01\x02') + 24)), 'more than 512 MB'],
      'huge.tar.gz': [gzipSync(Buffer.alloc(513e6), { level: 1 }), 'more than 512 MB'],
      'short.tar': [tarOf(inFolder('net', SMALL)).subarray(0, 1100), 'it ends too soon'],
      'page.tar': ['<!doctype html>', 'not a zip or tar file'],
    };
    for (const [name, [archive, complaint]] of Object.entries(archives)) {
      await visit.drop(write({ [name]: archive }));
      expect(await visit.text('[role=alert]')).toContain(complaint);
    }
  });
});

test('a wrong setting is explained, and can be put right', async () => {
  await dropModel(SMALL);
  expect(await visit.type('Input size', 'big')).toBe('failed');
  expect(await visit.text('[role=alert]')).toContain('must be positive sizes');
  expect(await visit.type('Input size', '[1, 3, 16, 16]')).toBe('done');
});

test('an op that the runtime lacks can be let through', async () => {
  const model = paddleJsChain([['my_op', 'answer']]);
  expect(await dropModel(model)).toBe('failed');
  expect(await visit.type('Your own ops', 'my_op')).toBe('done');
  expect(await expectSameAsCommandLine('net-opt', inFolder('net', model))).toMatch(/--allow-op my_op$/);
});

test('a remedy is shown as a setting, and can be applied', async () => {
  expect(await dropModel(paddleJsChain([['my_op', 'answer']]))).toBe('failed');
  expect(await visit.text('[role=alert]')).toMatch(/Your own ops\s*my_op/);
  expect(await visit.text('[role=alert]')).not.toContain('--');
  await visit.button('Apply').first().click();
  expect(await visit.settled()).toBe('done');
  expect(await visit.text('.settings pre')).toMatch(/--allow-op my_op$/);
});

test('cancel ends the worker, and the work can be started again', async () => {
  await dropModel(SMALL);
  // The worker waits for its core, and so cannot finish before the click.
  await visit.context.route('**/core*.wasm', () => {});
  const [worker] = await Promise.all([
    page.waitForEvent('worker'),
    page.getByRole('switch', { name: /^Verify/ }).check(),
  ]);
  await page.getByRole('progressbar').waitFor();
  await Promise.all([worker.waitForEvent('close'), visit.button('Cancel').click()]);
  expect(await visit.settled()).toBe('cancelled');
  expect(await visit.button(/^Download/).isDisabled()).toBe(true);

  await visit.context.unroute('**/core*.wasm');
  await visit.button('Start again').click();
  expect(await visit.settled()).toBe('done');
  expect(await visit.text('.tab-panel')).toContain('Verified');
});

describe('"Try it"', () => {
  test('runs the sample and its result in Paddle.js', async () => {
    await visit.button('Try the sample').click();
    await visit.settled();
    expect(await visit.tryIt()).toMatch(/The answers agree[^]*Original[^]*Start-up[^]*Prediction[^]*Result[^]*\d m?s/);
    expect(await page.getByRole('img', { name: 'The output, as a picture' }).count()).toBe(2);
    expect(visit.requests.join()).not.toContain('ort-wasm');
  });

  test('takes a dropped picture, and runs packed weights, mini-program output and ONNX', async () => {
    await dropModel(SMALL);
    await visit.drop(write({ 'photo.png': await page.screenshot({ clip: { x: 0, y: 0, width: 80, height: 60 } }) }));
    expect(await visit.text('.verdict')).toContain('The answers agree');
    expect(await visit.button('Use the test pattern').isVisible()).toBe(true);
    await visit.choose('float16');
    await visit.choose('Mini-program');
    expect(await visit.tryIt()).toMatch(/The answers agree|Smaller weights change the answers/);
    await visit.choose('ONNX');
    expect(await visit.tryIt()).toMatch(/The answers agree[^]*ONNX Runtime Web/);
    expect(visit.requests.join()).toContain('ort-wasm');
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
  ])('asks the evaluator when Paddle.js %s', async (remark, step) => {
    await dropModel(paddleJsChain([step]));
    expect(await visit.tryIt()).toMatch(new RegExp(`The answers agree[^]*Paddle.js ${remark}[^]*Reference`));
  });
});

describe('the graphs', () => {
  test('mark what was removed, fused and added, and can cut the model', async () => {
    await dropModel(paddleJsChain([ADD_BIAS, ['assign', 'copy'], ['gelu', 'answer']]));
    expect(await visit.findOp('assign')).toMatch(/^assign\s+Removed/);
    expect(await visit.text('.legend')).toMatch(/Fused\s*2\s+Added\s*[1-9]/);
    expect(await visit.findOp('elementwise_add')).toMatch(/Fused\s+now conv2d[^]*float32 \[1, 3, 8, 8\][^]*axis\s+1/);
    await visit.button('Cut the model here').click();
    await visit.settled();
    expect(await visit.text('.settings pre')).toMatch(/--outputs biased$/);
  });

  test('of 1,500 ops are laid out, searched and walked by keyboard', async () => {
    await dropModel(LONG);
    expect(await visit.findOp('mixed_499')).toMatch(/^conv2d\s+Kept/);
    await page.locator('.panes:not(:has(.pane-status))').waitFor();
    const canvas = page.getByRole('application').last();
    const atEnd = await canvas.screenshot();
    await canvas.press('Home');
    await canvas.press('ArrowDown');
    expect(await visit.text('.op-details')).toContain('convolved');
    await canvas.blur();
    expect(await canvas.screenshot()).not.toEqual(atEnd);
  });
});

test('markup in names stays text, in the page and in the shell', async () => {
  const name = `<img src=x onerror="document.title='run'"><b>$(touch run)</b>`;
  const model = paddleJsChain([
    ['relu', name],
    [name, 'custom'],
  ]);
  await dropModel(model, '<i>net');
  expect(await visit.text('[role=alert]')).toContain('<img src=x');
  expect(await page.locator('main :is(img, b, i)').count()).toBe(0);
  expect(await visit.type('Cut at', name)).toBe('done');
  expect(await visit.findOp('onerror')).toContain(name);
  expect(await page.locator('main :is(img, i)').count()).toBe(0);
  await visit.openTab('Use it');
  expect(await visit.text('.tab-panel')).toContain(name);
  expect(await visit.text('h1')).toBe('<i>net');
  await expectSameAsCommandLine('<i>net-opt', inFolder('<i>net', model));
});

test('the page works in Chinese, in the dark, at phone width, and by keyboard', async () => {
  await revisit({ locale: 'zh-CN', colorScheme: 'dark', viewport: { width: 360, height: 740 } });
  const html = page.locator('html');
  expect([await html.getAttribute('lang'), await html.getAttribute('data-theme')]).toEqual(['zh-Hans', 'dark']);
  for (const key of ['Tab', 'Tab', 'Tab', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
  expect(await visit.settled()).toBe('done');
  await page.getByRole('tab', { name: '概览' }).focus();
  for (const next of ['计算图', '试运行', '如何使用', '概览']) {
    await page.keyboard.press('ArrowRight');
    expect(await page.getByRole('tabpanel').getAttribute('aria-label')).toBe(next);
    expect(await html.evaluate(({ scrollWidth }) => scrollWidth)).toBe(360);
  }
  await visit.button('English').click();
  expect(await visit.button('Download .zip').isEnabled()).toBe(true);
  await visit.button('Switch between light and dark').click();
  await page.reload();
  expect([await html.getAttribute('lang'), await html.getAttribute('data-theme')]).toEqual(['en', 'light']);
});

test('the built site works under a sub-path', async () => {
  const server = await require('esbuild').context({});
  try {
    const { port } = await server.serve({ host: '127.0.0.1', port: 0, servedir: join(root, 'web') });
    await revisit({}, `http://127.0.0.1:${port}/dist/`);
    await dropModel(SMALL);
    await visit.choose('ONNX');
    expect(await visit.tryIt()).toContain('The answers agree');
  } finally {
    await server.dispose();
  }
});
