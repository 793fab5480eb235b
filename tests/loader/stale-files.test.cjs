// A model.json and chunks from two trainings of one model, as a cache or a deployment can mix them.
const { once } = require('node:events');
const { createServer } = require('node:http');
const { expandModel, loadModel } = require('../../dist/loader.cjs');
const { optimize } = require('../../dist/node.cjs');
const { openModel, openOcr } = require('../../dist/run.cjs');
const { randomValues } = require('../support/index.cjs');
const { pdmodelFiles } = require('../support/paddle-pdmodel.cjs');
const { randomTensor } = require('../support/paddle-weights.cjs');
const { openRunPages, runOnce } = require('../support/run-page.cjs');

const input = Array.from(randomValues([1, 3, 6, 8]));
const training = (seed, last) => ({
  files: pdmodelFiles({
    inputs: { x: { shape: [1, 3, 6, 8] } },
    weights: { filter: randomTensor([96, 3, 3, 3], seed) },
    ops: [
      ['conv2d', { Input: 'x', Filter: 'filter' }, { Output: 'features' }],
      [last, { X: 'features' }, 'y'],
    ],
    outputs: ['y'],
  }),
});
const KINDS = {
  plain: ['tanh', {}],
  packed: ['tanh', { precision: 'f16' }],
  'in parts': ['sin', { cpuFallback: true }],
};
const STALE = /chunk_2\.dat does not match its model\.json/;

const models = {};
let served;
let url;
let pages;
let page;
const requests = [];
const server = createServer((request, response) => {
  requests.push(request.url);
  const body = served[/^\/([^?]*)/.exec(request.url)[1]];
  if (typeof body === 'function') body(response, request);
  else response.writeHead(body ? 200 : 404).end(body);
});

beforeAll(async () => {
  for (const [kind, [last, options]] of Object.entries(KINDS)) {
    const convert = async (seed) => (await optimize(training(seed, last), { chunkSize: 2, ...options })).files;
    const [old, fresh] = [await convert(1), await convert(2)];
    models[kind] = { old, fresh, mixed: { ...fresh, 'chunk_2.dat': old['chunk_2.dat'] } };
  }
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url = `http://127.0.0.1:${server.address().port}`;
  pages = await openRunPages();
  page = await pages.open();
});
afterAll(async () => {
  server.close().closeAllConnections();
  await pages.close();
});
beforeEach(() => void (requests.length = 0));

const jsonOf = (files) => JSON.parse(Buffer.from(files['model.json']));
const chunksOf = (files) => Object.entries(files).flatMap(([name, bytes]) => (name.endsWith('.dat') ? [bytes] : []));
const answerOf = async (source) => [...(await (await openModel(source)).run(input)).outputs[0].data];

describe.each(Object.keys(KINDS))('a model that is %s', (kind) => {
  test('is refused with a chunk of another training, from a server or from memory, on each back end', async () => {
    served = models[kind].mixed;
    await expect(openModel(url)).rejects.toThrow(STALE);
    await expect(openModel({ files: served })).rejects.toThrow('chunk_2.dat');
    await expect(openModel({ files: served }, { paddlejs: {} })).rejects.toThrow(STALE);
    await expect(page.evaluate(runOnce, { url: pages.serve(served), input })).rejects.toThrow(STALE);
  });

  test('is fetched with one plain request for each file when they all belong together', async () => {
    served = models[kind].fresh;
    expect(await answerOf(url)).toEqual(await answerOf({ files: served }));
    expect(requests.sort()).toEqual(
      Object.keys(served)
        .map((name) => `/${name}`)
        .sort(),
    );
  });
});

test.each(['plain', 'packed'])('the loader refuses a %s model with a chunk of another training', async (kind) => {
  served = models[kind].mixed;
  await expect(loadModel(url)).rejects.toThrow(STALE);
  expect(() => expandModel(jsonOf(served), chunksOf(served))).toThrow(STALE);
});

test("a CDN's stale chunk is passed with a URL of its own, which keeps the query", async () => {
  const { old, fresh } = models.plain;
  const cdn = (response, { url }) => response.end((/\?v=2&crc32=/.test(url) ? fresh : old)['chunk_2.dat']);
  served = { ...fresh, 'chunk_2.dat': cdn };
  const steps = [];
  const { modelObj } = await loadModel(`${url}/model.json?v=2#top`, { onProgress: (step) => steps.push(step) });
  expect(Buffer.from(modelObj.params.slice(0).buffer)).toEqual(Buffer.concat(chunksOf(fresh)));
  expect(steps.at(-1).loaded).toBe(steps.at(-1).total);
});

test.each(['chunk_2.dat', 'model.json'])("the browser's stale copy of %s is replaced", async (cached) => {
  const { old, fresh } = models.plain;
  let deployed = old;
  const answering = (name) => (response, request) => {
    const headers = { 'cache-control': name === cached ? 'max-age=86400' : 'no-store' };
    response.writeHead(request.url.includes('?') ? 403 : 200, headers).end(deployed[name]);
  };
  const job = { url: pages.serve(Object.fromEntries(Object.keys(old).map((name) => [name, answering(name)]))), input };
  await page.evaluate(runOnce, job);
  deployed = fresh;
  expect(await page.evaluate(runOnce, job)).toEqual(await page.evaluate(runOnce, { url: pages.serve(fresh), input }));
});

test('a short chunk is named, and without hashes the sizes are given', async () => {
  const { fresh } = models.plain;
  served = { ...fresh, 'chunk_1.dat': fresh['chunk_1.dat'].subarray(4) };
  await expect(openModel(url)).rejects.toThrow(/chunk_1\.dat does not match/);
  served['model.json'] = JSON.stringify({ ...jsonOf(fresh), optimizer: undefined });
  await expect(openModel(url)).rejects.toThrow(/weights take \d+ bytes, but its chunks hold \d+/);
});

describe('when one download fails', () => {
  /** A file that never comes, and one that is missing once the first has been asked for. */
  function stalledAndMissing() {
    let stall;
    const stalled = new Promise((resolve) => (stall = resolve));
    const closed = stalled.then((response) => once(response, 'close'));
    return { stall, miss: (response) => void stalled.then(() => response.writeHead(404).end()), closed };
  }

  test('the other chunks are stopped', async () => {
    const { stall, miss, closed } = stalledAndMissing();
    served = { ...models.plain.fresh, 'chunk_1.dat': stall, 'chunk_2.dat': miss };
    await expect(loadModel(url)).rejects.toThrow('chunk_2.dat: status 404');
    await closed;
  });

  test('openOcr rejects, and stops the other models', async () => {
    const { stall, miss, closed } = stalledAndMissing();
    served = { 'rec.onnx': stall, 'det.onnx': miss };
    const opening = openOcr({ detector: `${url}/det.onnx`, recognizer: `${url}/rec.onnx` });
    await expect(opening).rejects.toThrow('det.onnx: status 404');
    await closed;
  });

  test('openOcr rejects even if the others cannot be stopped', async () => {
    const fetch = async (path) => (path.includes('det') ? new Response('', { status: 404 }) : new Promise(() => {}));
    await expect(openOcr({ detector: '/det', recognizer: '/rec' }, { fetch })).rejects.toThrow('status 404');
  });
});
