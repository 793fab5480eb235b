const { once } = require('node:events');
const { readFileSync } = require('node:fs');
const { createServer } = require('node:http');
const { gzipSync } = require('node:zlib');
const { expandModel, loadModel } = require('../../dist/loader.cjs');
const { optimize } = require('../../dist/node.cjs');
const { filesOf, modelOf } = require('../support/index.cjs');

const source = modelOf((model, x) => model.conv(model.conv(x, 4, 17), 17, 5));
const weightsOf = ({ modelObj }) => Buffer.from(modelObj.params.slice(0).buffer);

let served;
let url;
const server = createServer((request, response) => {
  const body = served[/^\/models\/([^?]*)/.exec(request.url)?.[1]];
  if (typeof body === 'function') body(response, request);
  else response.writeHead(body ? 200 : 404).end(body);
});
beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url = `http://127.0.0.1:${server.address().port}/models`;
});
afterAll(() => server.close().closeAllConnections());
beforeEach(() => void (served = filesOf(source)));

test('takes at most 6 KB gzipped, and imports nothing', () => {
  const code = readFileSync(require.resolve('../../dist/loader.js'));
  expect(gzipSync(code).length).toBeLessThanOrEqual(6000);
  expect(String(code)).not.toMatch(/\bimport\b|require\(|WebAssembly/);
});

test.each(['f32', 'f16', 'int8'])('expands %s to the very values that the optimizer reads back', async (precision) => {
  const { files, report } = await optimize(source, { precision, maxError: 1, chunkSize: 1 });
  served = files;
  const steps = [];
  const loaded = await loadModel(url, { onProgress: (step) => steps.push(step) });
  expect(weightsOf(loaded)).toEqual(Buffer.from((await optimize({ files })).files['chunk_1.dat']));
  const total = report.after.weightBytes;
  expect([steps[0], steps.at(-1)]).toEqual([0, total].map((bytes) => ({ loaded: bytes, total })));
});

test('gives the runtime views of one array, and a fresh model each time', async () => {
  const { modelObj } = await loadModel(url);
  expect(Array.isArray(modelObj.params)).toBe(true);
  expect(modelObj.params.slice(0, 2).buffer).toBe(modelObj.params.slice(2, 4).buffer);
  modelObj.model.ops = null;
  expect(modelObj.model).toEqual(source.model);
});

test('takes a folder, a file, a URL or an import, and keeps a query', async () => {
  const expected = Buffer.from(source.weights[0]);
  for (const location of [`${url}/`, `${url}/model.json`, new URL(url), { modelPath: url }]) {
    expect(weightsOf(await loadModel(location))).toEqual(expected);
  }
  served['chunk_1.dat'] = (response, request) => response.end(request.url.endsWith('?v=2') ? expected : '');
  expect(weightsOf(await loadModel(`${url}/model.json?v=2`))).toEqual(expected);
});

test('takes inline weights, and vars in a list', () => {
  const vars = [
    { shape: [2], persistable: 1, data: [1, 2] },
    { shape: [9] },
    { shape: [1], persistable: 1, data: [3] },
  ];
  expect([...expandModel({ ops: [], vars }, []).modelObj.params.slice(0)]).toEqual([1, 2, 3]);
});

test.each([
  ['a missing model', { 'model.json': undefined }, /model\.json: status 404/],
  ['a page in place of the model', { 'model.json': '<!doctype html>' }, /Could not load .*model\.json/],
  ['other JSON', { 'model.json': '{}' }, /not a Paddle\.js model/],
  ['a later format', { 'model.json': '{"packing":{"version":2}}' }, /version 2/],
  ['a missing chunk', { 'chunk_1.dat': undefined }, /chunk_1\.dat: status 404/],
  ['a short chunk', { 'chunk_1.dat': source.weights[0].subarray(4) }, /weights take \d+ bytes/],
  ['a long chunk', { 'chunk_1.dat': Buffer.concat([source.weights[0], Buffer.alloc(4)]) }, /weights take \d+ bytes/],
  ['a broken connection', { 'chunk_1.dat': (response) => response.write('1234', () => response.destroy()) }, /chunk_1/],
])('rejects on %s', async (_, changes, message) => {
  Object.assign(served, changes);
  await expect(loadModel(url)).rejects.toThrow(message);
});

test('can be aborted while a download stalls', async () => {
  const controller = new AbortController();
  served['chunk_1.dat'] = () => controller.abort();
  await expect(loadModel(url, { signal: controller.signal })).rejects.toMatchObject({ name: 'AbortError' });
});
