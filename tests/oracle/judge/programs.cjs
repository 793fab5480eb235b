// Programs with Paddle's answers, as the sweep writes them: a folder each, with the model's files and case.json.
const fs = require('node:fs');
const { join } = require('node:path');

/** A program's name is RECIPE-FORMAT-SEED. */
function partsOf(name) {
  const [recipe, format, seed] = name.split('-');
  return { recipe, format, seed: Number(seed) };
}

// JSON has no NaN or infinity, so those are written as strings.
const withNumbers = (tensor) => ({ ...tensor, values: tensor.values.map(Number) });

function programOf(name, { 'case.json': description, ...files }) {
  const { inputs, outputs, ...rest } = JSON.parse(Buffer.from(description));
  return { name, ...partsOf(name), ...rest, files, inputs: inputs.map(withNumbers), outputs: outputs.map(withNumbers) };
}

const programNames = (sweep) =>
  fs
    .readdirSync(sweep)
    .filter((name) => fs.existsSync(join(sweep, name, 'case.json')))
    .sort(new Intl.Collator('en', { numeric: true }).compare);

const filesOf = (sweep, name) =>
  Object.fromEntries(fs.readdirSync(join(sweep, name)).map((file) => [file, fs.readFileSync(join(sweep, name, file))]));

/** What `run` takes, for those of a program's inputs that a model still has. */
const feedsOf = (wanted, inputs) =>
  Object.fromEntries(
    inputs
      .filter(({ name }) => wanted.some((each) => each.name === name))
      .map(({ name, shape, values }) => [name, { shape, data: values }]),
  );

module.exports = { feedsOf, filesOf, partsOf, programNames, programOf };
