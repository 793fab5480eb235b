// Inputs for the tests of real Paddle models.
const { join } = require('node:path');
const { readFolder, shared } = require('./index.cjs');
const { runOnnx } = require('./onnx-runtime.cjs');
const { generateWeights } = require('./paddle-weights.cjs');
const { printedText } = require('./printed-text.cjs');

const modelFiles = (name) => readFolder(join(shared, 'models/paddle', name));

function withGeneratedWeights(name, gain) {
  const files = readFolder(join(shared, 'models/graph-only', name));
  const graph = Object.keys(files).find((file) => /\.(pdmodel|json)$/.test(file));
  return { ...files, params: generateWeights(files[graph], gain) };
}

/** The answer of the model as Paddle2ONNX converted it. */
async function referenceAnswer(files, shape) {
  const { runs } = await runOnnx(files['reference.onnx'], [[{ shape, data: printedText(shape) }]]);
  return runs[0][0];
}

module.exports = { modelFiles, referenceAnswer, withGeneratedWeights };
