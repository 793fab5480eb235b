// What a release wrote must open in every later one. Add a folder to tests/fixtures when a format changes, and never
// regenerate one. tests/run/stored.test.cjs opens the same files in the runtimes.
const { evaluate, optimize } = require('../../dist/node.cjs');
const { difference } = require('../support/index.cjs');
const { sample, stored } = require('../support/fixtures.cjs');

test.each(stored)('$name still opens', async ({ files: given, answer }) => {
  const { files } = await optimize({ files: given }, { cpuFallback: true });
  expect(difference(answer, (await evaluate({ files }, { sample })).outputs[0].data)).toBeLessThan(1e-6);
});
