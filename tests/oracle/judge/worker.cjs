// Calls the library and ONNX Runtime Web for the judge. In a worker, a call that hangs can be stopped, and ONNX Runtime
// has the import() that Jest's sandbox lacks.
const { join } = require('node:path');
const { pathToFileURL } = require('node:url');
const { parentPort, workerData } = require('node:worker_threads');
const ort = require('onnxruntime-web');
const { feedsOf } = require('./programs.cjs');

const library = require(join(workerData.dist, 'node.cjs'));

ort.env.wasm.numThreads = 1;
ort.env.logLevel = 'fatal';

/** The options that fix the open sizes, and make constants of all inputs but a first one of float32. */
function fixing(inputs) {
  const open = inputs.filter(({ declaredShape }) => declaredShape.includes(-1));
  // A size of 0 cannot be asked for. It is always declared, and -1 leaves it so.
  const shapes = open.map(({ name, shape }) => [name, shape.map((size) => size || -1)]);
  const constants = inputs.slice(isImage(inputs[0]) ? 1 : 0).map(({ name, values }) => [name, values]);
  return {
    ...(shapes.length > 0 && { inputShape: Object.fromEntries(shapes) }),
    ...(constants.length > 0 && { inputValues: Object.fromEntries(constants) }),
  };
}

const isImage = (input) => input?.dtype === 'float32' && input.values.length > 0;
const plain = (dtype, shape, data) => ({ dtype, shape, values: Array.from(data, Number) });

function onnxTensor({ dtype, shape, values }) {
  const data = { int64: () => BigInt64Array.from(values, BigInt), bool: () => Uint8Array.from(values) }[dtype]?.();
  return new ort.Tensor(dtype, data ?? values, shape);
}

// ONNX Runtime only warns when an output contradicts its declaration, but other runtimes rely on it.
function checkDeclaration({ name, shape: declared }, { shape }) {
  const contradicts = (size, axis) => typeof size === 'number' && size >= 0 && size !== shape[axis];
  if (declared.length > 0 && (declared.length !== shape.length || declared.some(contradicts))) {
    throw new Error(`An output is not of its declared shape: ${name} is [${shape}], not [${declared}].`);
  }
}

/** The engine takes the program as it is, with its open sizes and all of its inputs. */
async function onEngine(opener, { files, inputs }) {
  const model = await opener.openEvaluator({ files });
  const { outputs } = await model.run(feedsOf(model.inputs, inputs));
  model.dispose();
  return { outputs: outputs.map(({ dtype, shape, data }) => plain(dtype, shape, data)) };
}

let plainLibrary;
async function libraryWithoutSimd() {
  const other = await import(pathToFileURL(join(workerData.dist, 'node.js')));
  await other.init({ wasm: join(workerData.dist, 'core.wasm') });
  return other;
}

const tasks = {
  engine: (program) => onEngine(library, program),
  'engine-plain': async (program) => onEngine(await (plainLibrary ??= libraryWithoutSimd()), program),

  async 'engine-relaxed'({ files }) {
    const { files: written, report } = await library.optimize({ files }, { format: 'onnx' });
    return { files: written, inputs: report.after.inputs };
  },

  async evaluator({ files, inputs }) {
    const sample = isImage(inputs[0]) ? inputs[0].values : undefined;
    const { outputs } = await library.evaluate({ files }, { ...fixing(inputs), sample });
    return { outputs: outputs.map(({ dtype, shape, data }) => plain(dtype, shape, data)) };
  },

  async onnx({ files, inputs }, { opset }) {
    const { files: written, report } = await library.optimize({ files }, { format: 'onnx', opset });
    const session = await ort.InferenceSession.create(written['model.onnx'], { logSeverityLevel: 4 });
    try {
      const fed = inputs.filter(({ name }) => session.inputNames.includes(name));
      const feeds = Object.fromEntries(fed.map((input) => [input.name, onnxTensor(input)]));
      const results = await session.run(feeds, { logSeverityLevel: 4 });
      const outputs = session.outputNames.map((name) =>
        plain(results[name].type, results[name].dims, results[name].data),
      );
      outputs.forEach((output, index) => checkDeclaration(session.outputMetadata[index], output));
      return { outputs };
    } catch (error) {
      // A file cannot give a rank that depends on its input. Stopping is a refusal, if the conversion said that it would.
      const notice = report.diagnostics.find(({ id, op }) => id === 'onnx-differs' && op === 'squeeze2');
      if (notice && error.message.includes('Squeeze')) error.diagnostics = [{ ...notice, severity: 'error' }];
      throw error;
    } finally {
      await session.release();
    }
  },

  async paddlejs({ files, inputs }) {
    const { files: converted, report } = await library.optimize({ files }, fixing(inputs));
    return { files: converted, diagnostics: report.diagnostics };
  },

  async run({ files, inputs }) {
    return { files: (await library.optimize({ files }, { ...fixing(inputs), cpuFallback: true })).files };
  },
};

parentPort.on('message', ({ target, program, options }) =>
  tasks[target](program, options).then(
    (result) => parentPort.postMessage(result),
    (error) => {
      const { name, message = String(error), diagnostics } = error;
      parentPort.postMessage({ error: { name, message, diagnostics } });
    },
  ),
);
