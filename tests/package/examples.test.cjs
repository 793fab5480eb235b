const fs = require('node:fs');
const { TOLERANCE, cli, difference } = require('../support/index.cjs');
const { filesUnder, packedPackages, tinyAnswer, usePages, useProjects } = require('../support/project.cjs');

const newProject = useProjects();
const open = usePages();
const F16_TOLERANCE = 0.01;

function withExample(name, tools) {
  const project = newProject({}, tools);
  for (const folder of [name, 'tiny-model']) project.copy(`examples/${folder}`, folder);
  return project;
}

test('the Node script writes a model with the same answer', async () => {
  const project = withExample('node');
  expect(await project.run(['optimize.js'], 'node')).toMatch(/\d+ ops became \d+/);
  expect(difference(await tinyAnswer(), await tinyAnswer(project.path('node/out')))).toBeLessThan(TOLERANCE);
});

test('the webpack app predicts under a sub-path', async () => {
  const project = withExample('webpack');
  await project.buildWithWebpack('webpack');
  const page = await open(await project.serve('webpack/dist', '/some/path/'));
  expect(difference(await tinyAnswer(), await page.shown())).toBeLessThan(TOLERANCE);
});

test('the Vite app predicts under a sub-path', async () => {
  const project = withExample('vite');
  await project.buildWithVite('vite');
  const page = await open(await project.serve('vite/dist', '/demo/'));
  expect(difference(await tinyAnswer(), await page.shown())).toBeLessThan(F16_TOLERANCE);
});

test.each(['vite', 'vite8'])('the dev server of %s predicts, and reloads when the weights change', async (vite) => {
  const project = withExample('vite', { vite });
  const page = await open(await project.serveWithVite('vite'));
  const before = await page.shown();
  expect(difference(await tinyAnswer(), before)).toBeLessThan(F16_TOLERANCE);

  const weights = new Float32Array(new Uint8Array(fs.readFileSync(project.path('tiny-model/chunk_1.dat'))).buffer);
  const reloaded = page.waitForEvent('load', { timeout: 120_000 });
  project.write({ 'tiny-model/chunk_1.dat': weights.map((value) => 1.5 * value) });
  await reloaded;
  const expected = await tinyAnswer(project.path('tiny-model'));
  expect(difference(expected, before)).toBeGreaterThan(F16_TOLERANCE);
  expect(difference(expected, await page.shown())).toBeLessThan(F16_TOLERANCE);
});

test.each(['vite', 'vite8'])('the dev server of %s reloads when a recipe is added', async (vite) => {
  const project = withExample('vite', { vite });
  const page = await open(await project.serveWithVite('vite'));
  await page.shown();
  const served = page.waitForResponse(/model\.json/, { timeout: 120_000 });
  project.write({ 'tiny-model/inference.yml': '{PreProcess: {transform_ops: []}, PostProcess: {Topk: {topk: 1}}}' });
  expect((await (await served).json()).recipe).toMatchObject({ task: 'classify', file: 'inference.yml' });
});

test('the mini-program predicts with no server, in the simulation', async () => {
  const project = withExample('miniprogram');
  const { scripts, dependencies } = require('../../examples/miniprogram/package.json');
  const [, input, , output, ...flags] = scripts.model.split(' ');
  expect(cli(project.path('miniprogram', input), '-o', project.path('miniprogram', output), ...flags).status).toBe(0);

  const files = { ...filesUnder(project.path('miniprogram')), ...packedPackages(...Object.keys(dependencies)) };
  delete files['.gitignore'];
  const data = await (await open(await project.serveMiniProgram(files))).shown();
  expect(data).toEqual({ percent: 100, answer: expect.any(Array) });
  expect(difference(await tinyAnswer(), data.answer)).toBeLessThan(F16_TOLERANCE);
});
