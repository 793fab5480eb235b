// What a release wrote must open in every later one. tests/fixtures keeps the example as each release wrote it, with its
// answers. Add a folder when a format changes, and never regenerate one.
const fs = require('node:fs');
const { join } = require('node:path');
const { evaluate, optimize } = require('../../dist/node.cjs');
const { difference, readFolder, root } = require('../support/index.cjs');

const fixtures = join(root, 'tests/fixtures');
const sample = Array.from({ length: 768 }, (_, i) => Math.sin(i));
const stored = fs.readdirSync(fixtures).flatMap((release) => {
  const answers = JSON.parse(fs.readFileSync(join(fixtures, release, 'answers.json'), 'utf8'));
  return Object.entries(answers).map(([format, answer]) => [release, format, answer]);
});

test.each(stored)('what %s wrote as %s still opens', async (release, format, answer) => {
  const { files } = await optimize({ files: readFolder(join(fixtures, release, format)) });
  expect(difference(answer, (await evaluate({ files }, { sample })).outputs[0].data)).toBeLessThan(1e-6);
});
