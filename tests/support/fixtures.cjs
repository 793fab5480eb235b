// The models in tests/fixtures that were stored with their answers to `sample`.
const fs = require('node:fs');
const { join } = require('node:path');
const { readFolder, root } = require('./index.cjs');

const fixtures = join(root, 'tests/fixtures');
const sample = Array.from({ length: 768 }, (_, i) => Math.sin(i));

const stored = fs
  .readdirSync(fixtures)
  .filter((set) => fs.existsSync(join(fixtures, set, 'answers.json')))
  .flatMap((set) =>
    Object.entries(require(join(fixtures, set, 'answers.json'))).map(([format, answer]) => ({
      name: `${set}/${format}`,
      files: readFolder(join(fixtures, set, format)),
      answer,
    })),
  );

module.exports = { fixtures, sample, stored };
