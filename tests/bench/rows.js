// The benchmarks. Each gives rows of { work, ours, baseline, unit, limit }; the limit is on ours / baseline.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { brotliCompressSync } from 'node:zlib';
import ort from 'onnxruntime-web';
import { evaluate, optimize } from 'paddlejs-opt';
import { root } from '../../scripts/shell.js';
import { condaPrefix } from '../../scripts/toolchain.js';
import support from '../support/index.cjs';
import { medianTimes, shared } from './measure.js';

const { ModelBuilder, filesOf, randomValues, readFolder } = support;
const cli = join(root, 'dist/cli.js');

async function* inScratchFolder(rows) {
  const folder = fs.mkdtempSync(join(tmpdir(), 'paddlejs-opt-bench-'));
  try {
    yield* rows(folder);
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

export async function* optimizing() {
  for (const [name, inputShape] of [['ocr_det_mobile_v2', [1, 3, 640, 640]], ['ocr_v3_rec']]) {
    const { 'model.json': json, 'chunk_1.dat': chunk } = readFolder(join(shared, 'models/paddlejs', name));
    const text = json.toString();
    const [ours, baseline] = await medianTimes(
      [
        () => optimize({ files: { 'model.json': json, 'chunk_1.dat': chunk } }, { inputShape }),
        () => [JSON.stringify(JSON.parse(text)), Uint8Array.prototype.slice.call(chunk)],
      ],
      { runs: 41, warmUp: 40 },
    );
    yield { work: `Optimize \`${name}\``, ours, baseline, unit: 'ms', limit: 4 };
  }
}

export const onnx = () =>
  inScratchFolder(async function* (folder) {
    const model = join(shared, 'models/paddle/ppocr_v4_rec');
    const onnxslim = join(condaPrefix('onnxslim', 'onnxslim', 'onnxruntime'), 'bin/onnxslim');
    const quietly =
      (program, ...args) =>
      () =>
        execFileSync(program, args, { stdio: 'ignore' });
    const [ours, baseline] = await medianTimes(
      [
        quietly(process.execPath, cli, model, '-o', join(folder, 'ours.onnx')),
        quietly(onnxslim, join(model, 'reference.onnx'), join(folder, 'slim.onnx')),
      ],
      { runs: 3 },
    );
    yield { work: '`ppocr_v4_rec` to ONNX', ours, baseline, unit: 'ms', limit: 0.2 };
  });

const IMAGE = [1, 3, 6, 8];
const repeated = (count, step, first) => Array.from({ length: count }).reduce(step, first);
const GRAPHS = {
  'a chain': (b, ops) =>
    repeated(
      ops,
      (x, _, i) => b.op(['sigmoid', 'scale', 'relu', 'assign'][i % 4], x, i % 4 === 1 ? { scale: 2 } : {}, IMAGE),
      b.input,
    ),
  'a wide fan-out': (b, ops) =>
    repeated(
      ops / 2,
      (X, _, i) => b.op('elementwise_add', { X, Y: b.op('scale', b.input, { scale: i + 2 }, IMAGE) }, {}, IMAGE),
      b.input,
    ),
  'many size tensors': (b, ops) =>
    repeated(
      ops / 4,
      (x) => {
        const size = b.op(
          'slice',
          { Input: b.op('shape', { Input: x }, {}, [4]) },
          { axes: [0], starts: [0], ends: [4] },
          [4],
        );
        return b.op('sigmoid', b.op('reshape2', { X: x, Shape: size }, {}, IMAGE), {}, IMAGE);
      },
      b.input,
    ),
};

export async function* scaling() {
  for (const [name, build] of Object.entries(GRAPHS)) {
    const actions = [100_000, 10_000].map((ops) => {
      const builder = new ModelBuilder(IMAGE);
      const files = filesOf(builder.finish(build(builder, ops)));
      return () => optimize({ files });
    });
    const [ours, baseline] = await medianTimes(actions, { runs: 3 });
    yield { work: `100,000 ops against 10,000: ${name}`, ours, baseline, unit: 'ms', limit: 13 };
  }
}

export async function* speedOfEvaluation() {
  const { 'reference.onnx': reference, ...files } = readFolder(join(shared, 'models/paddle/ppocr_v4_det'));
  const inputShape = [1, 3, 320, 320];
  const sample = randomValues(inputShape);
  ort.env.wasm.numThreads = 1;
  const session = await ort.InferenceSession.create(reference, { logSeverityLevel: 3 });
  const feeds = { [session.inputNames[0]]: new ort.Tensor('float32', sample, inputShape) };
  const [ours, baseline] = await medianTimes(
    [() => evaluate({ files }, { inputShape, sample }), () => session.run(feeds)],
    { runs: 5, warmUp: 2 },
  );
  yield { work: 'Evaluate `ppocr_v4_det` at 320 by 320', ours, baseline, unit: 'ms', limit: 8 };
}

// Every weight is folded with a scale, which is the worst case: each is copied once.
export const weightMemory = () =>
  inScratchFolder(async function* (folder) {
    const [layers, width] = [25, 2048];
    const builder = new ModelBuilder([1, 1, 1, width]);
    const layer = (X, _, i) => {
      builder.vars[`w${i}`] = { name: `w${i}`, shape: [width, width], persistable: true };
      fs.writeFileSync(join(folder, `chunk_${i + 1}.dat`), new Float32Array(width * width).fill(i + 1));
      return builder.op('relu', builder.op('scale', builder.op('matmul_v2', { X, Y: `w${i}` }), { scale: 0.5 }));
    };
    const { model } = builder.finish(repeated(layers, layer, builder.input));
    fs.writeFileSync(join(folder, 'model.json'), JSON.stringify({ ...model, chunkNum: layers }));
    const reportPeak = 'data:text/javascript,process.on("exit", () => console.log(process.resourceUsage().maxRSS))';
    const kilobytes = execFileSync(process.execPath, ['--import', reportPeak, cli, folder, '-o', join(folder, 'out')], {
      stdio: 'pipe',
    });
    yield {
      work: 'Peak memory of the command',
      ours: (Number(kilobytes) * 1024) / 1e6,
      baseline: (layers * width * width * 4) / 1e6,
      unit: 'MB',
      limit: 3.5,
    };
  });

export async function* wasmSize() {
  for (const name of ['core-lean.wasm', 'core-simd.wasm', 'core.wasm']) {
    const limit = name === 'core-lean.wasm' ? 350 : undefined;
    const kilobytes = brotliCompressSync(fs.readFileSync(join(root, 'dist', name))).length / 1000;
    yield { work: `\`${name}\` with brotli`, ours: kilobytes, figure: kilobytes, unit: 'KB', limit };
  }
}
