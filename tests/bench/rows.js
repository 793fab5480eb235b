// The benchmarks. Each gives rows of { work, ours, baseline, unit, limit }; the limit is on ours / baseline.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { brotliCompressSync } from 'node:zlib';
import { optimize } from 'paddlejs-opt';
import { root } from '../../scripts/shell.js';
import { condaPrefix } from '../../scripts/toolchain.js';
import hopeless from '../support/hopeless.cjs';
import support from '../support/index.cjs';
import { LARGE_GRAPHS, repeated } from './large-graphs.js';
import { INPUT_SHAPES, median, medianTimes, optimizingTasks, shared } from './measure.js';

const { ModelBuilder, cliWithHook } = support;
const cli = join(root, 'dist/cli.js');

function costOf(args) {
  const start = performance.now();
  const { status, stderr } = cliWithHook(hopeless.PRINT_PEAK_MEMORY, ...args);
  return { status, seconds: (performance.now() - start) / 1000, megabytes: /peak (\d+)/.exec(stderr)[1] / 1e6 };
}

async function* inScratchFolder(rows) {
  const folder = fs.mkdtempSync(join(tmpdir(), 'paddlejs-opt-bench-'));
  try {
    yield* rows(folder);
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

export async function* optimizing() {
  for (const name of Object.keys(INPUT_SHAPES)) {
    const [ours, baseline] = await medianTimes(optimizingTasks(name), { runs: 41, warmUp: 40 });
    yield { work: `Optimize \`${name}\`, warm`, ours, baseline, unit: 'ms', limit: 6 };
  }
}

export function* firstCalls() {
  const script = join(root, 'tests/bench/first-calls.js');
  const processes = Array.from({ length: 5 }, () =>
    JSON.parse(execFileSync(process.execPath, [script, 'ocr_v3_rec', '31'])),
  );
  const row = (pick) => {
    const [ours, baseline] = [0, 1].map((side) => median(processes.map((times) => pick(times[side]))));
    return { ours, baseline, unit: 'ms' };
  };
  yield { work: 'Optimize `ocr_v3_rec`, the first 31 calls', ...row(median), limit: 6 };
  yield { work: 'Optimize `ocr_v3_rec`, the very first call, which loads the core', ...row((times) => times[0]) };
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

export async function* scaling() {
  for (const [name, filesWith] of Object.entries(LARGE_GRAPHS)) {
    const models = [await filesWith(100_000), await filesWith(10_000)];
    for (const format of ['paddlejs', 'onnx']) {
      const actions = models.map((files) => () => optimize({ files }, { format }));
      const [ours, baseline] = await medianTimes(actions, { runs: 7 });
      yield { work: `100,000 ops against 10,000: ${name}, to ${format}`, ours, baseline, unit: 'ms', limit: 14 };
    }
  }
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
    const baseline = (layers * width * width * 4) / 1e6;
    for (const [work, input, output] of [
      ['a file for each weight', folder, join(folder, 'out')],
      ['chunks of 4 MB', join(folder, 'out'), join(folder, 'again')],
    ]) {
      const { megabytes, status } = costOf([input, '-o', output]);
      const ours = status === 0 ? megabytes : Infinity;
      yield { work: `Peak memory of the command, with ${work}`, ours, baseline, unit: 'MB', limit: 2 };
    }
  });

export function* refusals() {
  const costs = Object.values(hopeless.HOPELESS).map((make) => costOf(make()[1]));
  const worst = (key) => Math.max(...costs.map((cost) => (cost.status === 1 ? cost[key] : Infinity)));
  const [seconds, megabytes] = [worst('seconds'), worst('megabytes')];
  yield { work: `The slowest of ${costs.length} refusals`, ours: seconds, figure: seconds, unit: 's', limit: 2 };
  yield { work: 'The most memory of those', ours: megabytes, figure: megabytes, unit: 'MB', limit: 500 };
}

export async function* wasmSize() {
  for (const name of ['engine-relaxed.wasm', 'core-lean.wasm', 'core-simd.wasm', 'core.wasm']) {
    const limit = name === 'core-lean.wasm' ? 370 : undefined;
    const kilobytes = brotliCompressSync(fs.readFileSync(join(root, 'dist', name))).length / 1000;
    yield { work: `\`${name}\` with brotli`, ours: kilobytes, figure: kilobytes, unit: 'KB', limit };
  }
}
