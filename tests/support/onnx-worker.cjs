// ONNX Runtime Web loads itself with import(), which Jest's sandbox lacks, so it runs in a worker.
const { parentPort } = require('node:worker_threads');
const { Float16Array } = require('@petamoriken/float16');
const ort = require('onnxruntime-web');

ort.env.wasm.numThreads = 1;

/** Half floats come as bits, or as numbers in the same bits where Node has Float16Array. */
const halvesIn = ({ buffer, byteOffset, length }) => Float32Array.from(new Float16Array(buffer, byteOffset, length));

async function run({ model, inputs }) {
  const session = await ort.InferenceSession.create(model, { logSeverityLevel: 3 });
  try {
    const runs = [];
    for (const tensors of inputs) {
      const feeds = tensors.map(({ dtype = 'float32', data, shape }, i) => [
        session.inputNames[i],
        new ort.Tensor(dtype, data, shape),
      ]);
      const results = await session.run(Object.fromEntries(feeds));
      runs.push(
        session.outputNames.map((name) => {
          const { type, dims, data } = results[name];
          return { name, dtype: type, shape: dims, data: type === 'float16' ? halvesIn(data) : data };
        }),
      );
    }
    return { runs, inputs: session.inputMetadata, outputs: session.outputMetadata };
  } finally {
    await session.release();
  }
}

parentPort.on('message', ({ port, ...job }) =>
  run(job).then(
    (answer) => port.postMessage(answer),
    (cause) => port.postMessage({ failure: String(cause) }),
  ),
);
