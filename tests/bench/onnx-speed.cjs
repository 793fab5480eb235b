// Times exports against Paddle2ONNX's in ONNX Runtime Web: node tests/bench/onnx-speed.cjs FOLDER_OF_PADDLE_MODELS
const { readFileSync, readdirSync } = require('node:fs');
const { join } = require('node:path');
const ort = require('onnxruntime-web');
const { optimize } = require('../../dist/node.cjs');

const SHAPES = {
  ppocr_cls_v2: [1, 3, 48, 192],
  ppocr_v3_det: [1, 3, 96, 320],
  ppocr_v4_det: [1, 3, 96, 320],
  ppocr_v4_rec: [1, 3, 48, 320],
};
const RUNS = 31;

// The sessions take turns, and CPU time is counted, so that a busy machine favours neither.
async function medianTimes(models, shape) {
  const size = shape.reduce((count, each) => count * each);
  const input = new ort.Tensor(
    Float32Array.from({ length: size }, (_, i) => Math.sin(i)),
    shape,
  );
  const sessions = [];
  for (const model of models) sessions.push(await ort.InferenceSession.create(model, { logSeverityLevel: 3 }));
  const times = sessions.map(() => []);
  for (let run = 0; run < RUNS; run++) {
    for (const [i, session] of sessions.entries()) {
      const before = process.cpuUsage();
      await session.run({ [session.inputNames[0]]: input });
      times[i].push(process.cpuUsage(before).user / 1000);
    }
  }
  return times.map((list) => list.sort((a, b) => a - b)[RUNS >> 1]);
}

async function main(models) {
  ort.env.wasm.numThreads = 1;
  for (const [name, shape] of Object.entries(SHAPES)) {
    const folder = join(models, name);
    const files = Object.fromEntries(readdirSync(folder).map((file) => [file, readFileSync(join(folder, file))]));
    const { files: written, report } = await optimize({ files }, { format: 'onnx' });
    const [ours, theirs] = await medianTimes([written['model.onnx'], files['reference.onnx']], shape);
    console.log(`${name}: ${report.after.ops} nodes, ${ours.toFixed(1)} ms; Paddle2ONNX ${theirs.toFixed(1)} ms`);
  }
}

main(process.argv[2]);
