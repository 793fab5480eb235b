// Exports models, runs them in ONNX Runtime Web, and compares them with the evaluator.
const { createHash } = require('node:crypto');
const { once } = require('node:events');
const { writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { MessageChannel, Worker } = require('node:worker_threads');
const { evaluate, optimize } = require('../../dist/node.cjs');
const { difference } = require('./compare.cjs');
const { randomTensor } = require('./paddle-weights.cjs');

let worker;
afterAll(() => worker?.terminate());

/** `inputs` has a list of tensors for each run. Gives each run's outputs, and what the model declares. */
async function runOnnx(model, inputs) {
  worker ??= new Worker(join(__dirname, 'onnx-worker.cjs'));
  const { port1, port2 } = new MessageChannel();
  worker.postMessage({ model, inputs, port: port2 }, [port2]);
  const [answer] = await once(port1, 'message');
  port1.close();
  if (answer.failure) throw new Error(answer.failure);
  return answer;
}

/** With KEEP_ONNX set to a folder, every export is also written there, for onnx.checker. */
async function exportOnnx(input, options = {}) {
  const { files, report } = await optimize(input, { format: 'onnx', ...options });
  const model = files['model.onnx'];
  if (process.env.KEEP_ONNX) {
    writeFileSync(join(process.env.KEEP_ONNX, `${createHash('sha1').update(model).digest('hex')}.onnx`), model);
  }
  return { model, report };
}

const describeTensor = ({ name, dtype, shape }) => `${name}: ${dtype}[${shape}]`;

function expectSameOutputs(expected, actual, tolerance) {
  expect(actual.map(describeTensor)).toEqual(expected.map(describeTensor));
  expected.forEach(({ dtype, data }, i) => {
    const allowed = { float32: tolerance, float64: tolerance * 1e-6 }[dtype] ?? 0;
    expect(difference(data, actual[i].data)).toBeLessThanOrEqual(allowed);
  });
}

/**
 * Exports a model of one input at each opset, and runs each export at every shape. Gives the last export.
 * Integers must be equal, and float64 a million times closer than float32.
 */
async function expectAgreement(input, { shapes, opsets = [17], spread = 1, tolerance = 1e-4, sampleOf, ...options }) {
  const samples = shapes.map((shape, seed) => sampleOf?.(shape) ?? randomTensor(shape, seed, { spread }));
  const expected = [];
  for (const { shape, data } of samples) {
    expected.push((await evaluate(input, { inputShape: shape, sample: data, outputs: options.outputs })).outputs);
  }
  let exported;
  for (const opset of opsets) {
    exported = await exportOnnx(input, { opset, ...options });
    try {
      const { runs } = await runOnnx(
        exported.model,
        samples.map((sample) => [sample]),
      );
      runs.forEach((outputs, i) => expectSameOutputs(expected[i], outputs, tolerance));
    } catch (cause) {
      throw new Error(`At opset ${opset}, with ${JSON.stringify(options)}: ${cause.message}`, { cause });
    }
  }
  return exported;
}

module.exports = { expectAgreement, exportOnnx, runOnnx };
