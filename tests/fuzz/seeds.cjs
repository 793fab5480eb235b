// Small valid inputs for each fuzz target, so that mutations start from models that reach the writers.
const { createHash } = require('node:crypto');
const { optimize } = require('../../dist/node.cjs');
const { readSelection } = require('../oracle/judge/selection.cjs');
const { filesOf } = require('../support/model.cjs');
const { weight, xToY } = require('../support/onnx-model.cjs');
const { FOR_PADDLEJS, OTHERS } = require('../support/onnx-nodes.cjs');
const { LAYOUTS } = require('../support/paddle-affine.cjs');
const { TWINS, pirFiles, twinFiles } = require('../support/paddle-twins.cjs');
const { DTYPES, combinedFile } = require('../support/paddle-weights.cjs');
const { randomGraph } = require('../support/random-graph.cjs');
const { STEPS } = require('../support/random-ops.cjs');
const regressions = require('./regressions.cjs');

const joined = ([model, weights = []]) =>
  Buffer.concat([model, '\n--weights--\n', weights].map((part) => Buffer.from(part)));

/** A short graph around each kind of op that the random tests know. */
async function randomModels() {
  const graphs = await Promise.all(
    Object.keys(STEPS).map((step, seed) => randomGraph(seed, { length: 2, only: [step] })),
  );
  const models = graphs.map(({ input }) => input);
  // Recorded shapes contradict most mutations, so each also comes without them.
  const bare = models.map(({ model, weights }) => {
    const vars = Object.entries(model.vars).filter(([name, { persistable }]) => persistable || name === 'image');
    return { model: { ...model, vars: Object.fromEntries(vars) }, weights };
  });
  return [...models, ...bare].map(filesOf);
}

/** One of the oracle's programs for each recipe brings in every op that we know, and loops and branches. */
function oraclePrograms(format) {
  const programs = readSelection().filter(({ name }) => name.includes(`-${format}-`));
  const byRecipe = new Map(programs.map(({ recipe, files }) => [recipe, files]));
  return Array.from(byRecipe.values(), (files) =>
    joined([files['inference.pdmodel'] ?? files['inference.json'], files['inference.pdiparams']]),
  );
}

/** What we write of those programs has most of the nodes that the reader knows. */
async function onnxModels() {
  const programs = new Map(readSelection().map(({ recipe, files }) => [recipe, files])).values();
  const written = await Promise.allSettled(Array.from(programs, (files) => optimize({ files }, { format: 'onnx' })));
  const external = { ...weight(4), external: { location: 'model.data', offset: 4, length: 16 } };
  return [
    ...written.flatMap(({ value }) => value?.files['model.onnx'] ?? []),
    ...[...FOR_PADDLEJS, ...OTHERS].map(([, ...model]) => xToY(...model)),
    joined([xToY([1, 4], [['Add', ['x', external], 'y']]), Buffer.alloc(20, 1)]),
  ];
}

/** Those of the programs that Paddle.js cannot run without the CPU. */
async function modelsInParts() {
  const programs = new Map(readSelection().map(({ recipe, files }) => [recipe, files])).values();
  const written = await Promise.allSettled(Array.from(programs, (files) => optimize({ files }, { cpuFallback: true })));
  return written.flatMap(({ value }) => (value?.model.fallback ? value.files : []));
}

async function seedsByTarget() {
  const pdmodels = [LAYOUTS.pdmodel, ...TWINS.map((row) => twinFiles(...row.slice(3)))];
  const pirs = [LAYOUTS.pir, ...TWINS.map((row) => pirFiles(...row))];
  const originals = await randomModels();
  const converted = await Promise.allSettled([...pdmodels, ...originals].map((files) => optimize({ files })));
  return {
    paddlejs: [
      ...regressions.paddlejs,
      ...originals,
      ...converted.flatMap(({ value }) => value?.files ?? []),
      ...(await modelsInParts()),
    ]
      .map(Object.values)
      .map(joined),
    pdmodel: [...pdmodels.map(Object.values).map(joined), ...oraclePrograms('pdmodel')],
    pir: [...pirs.map(Object.values).map(joined), ...oraclePrograms('pir')],
    onnx: await onnxModels(),
    // Any bytes choose a graph.
    engine: Array.from({ length: 16 }, (_, seed) =>
      createHash('shake256', { outputLength: 200 }).update(`${seed}`).digest(),
    ),
    parameters: Object.keys(DTYPES).map((dtype) =>
      combinedFile({ a: { shape: [2, 1, 1], data: [2, 3] }, b: { shape: [2], dtype, data: [1, 0] } }),
    ),
  };
}

module.exports = { seedsByTarget };
