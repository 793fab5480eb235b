// The oracle's commands for ONNX input. See docs/dev/oracle-onnx.md.
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { oracleFolder, pythonVariables, runPython } from '../../../scripts/oracle/python.js';
import { root, run } from '../../../scripts/shell.js';
import { cache, cached, condaPrefix } from '../../../scripts/toolchain.js';
import { printedText } from '../../support/printed-text.cjs';
import { environmentFor, modelsIn, shared, tryPython, withWeights, zoo } from '../models/folders.js';
import { nodeTests } from './node-tests.js';

const cli = join(root, 'dist/cli.js');
const REFERENCES = {
  ppocr_cls_v2: [1, 3, 48, 192],
  ppocr_v3_det: [1, 3, 96, 320],
  ppocr_v4_det: [1, 3, 96, 320],
  ppocr_v4_rec: [1, 3, 48, 320],
};
const referenceOf = (name) => join(shared, 'models/paddle', name, 'reference.onnx');

/** The models that are named, or else all. */
function chosen(names) {
  const inZoo = names.filter((name) => !(name in REFERENCES));
  return {
    references: Object.keys(REFERENCES).filter((name) => names.length === 0 || names.includes(name)),
    zoo: names.length > 0 && inZoo.length === 0 ? [] : modelsIn(zoo, inZoo),
  };
}

function referenceCase(name) {
  const folder = join(cache, 'onnx-references', name);
  fs.mkdirSync(folder, { recursive: true });
  const shape = REFERENCES[name];
  const x = { shape, values: [...printedText(shape)] };
  fs.writeFileSync(join(folder, 'case.json'), JSON.stringify({ inputs: { x } }));
  return [referenceOf(name), folder];
}

/** Paddle2ONNX's own file of the model, which is kept. Nothing if it cannot convert it. */
async function zooCase(folder) {
  const source = await withWeights(folder);
  const kept = cached(`onnx-unslimmed-${basename(folder)}`, 'opset 17', (out) => {
    fs.mkdirSync(out);
    tryPython(environmentFor(folder), 'models.peer', [source, join(out, 'model.onnx'), 'unslimmed']);
  });
  return fs.existsSync(join(kept, 'model.onnx')) ? [join(kept, 'model.onnx'), folder] : [];
}

async function slimming(names) {
  const { references, zoo } = chosen(names);
  const cases = references.flatMap(referenceCase);
  for (const folder of zoo) cases.push(...(await zooCase(folder)));
  runPython('paddle2', 'onnx_input.slimming', [cli, ...cases]);
}

async function settling(names) {
  const { inspect, optimize } = await import(pathToFileURL(join(root, 'dist/node.js')));
  for (const folder of chosen(names).zoo) {
    const source = await withWeights(folder);
    const files = Object.fromEntries(fs.readdirSync(source).map((name) => [name, fs.readFileSync(join(source, name))]));
    const once = await optimize({ files }, { format: 'onnx' });
    const twice = await optimize({ files: once.files }, { format: 'onnx' });
    const isSame = Buffer.compare(once.files['model.onnx'], twice.files['model.onnx']) === 0;
    const { diagnostics } = await inspect({ files: once.files });
    const change = isSame ? 'unchanged' : `CHANGED from ${once.report.after.ops} to ${twice.report.after.ops} nodes`;
    console.log([`${basename(folder)}: ${change}`, ...diagnostics.map(({ message }) => message)].join('\n  '));
    if (!isSame) process.exitCode = 1;
  }
}

function torchExports() {
  const script = join(oracleFolder, 'onnx_input/torch_models.py');
  const folder = cached('onnx-from-torch', fs.readFileSync(script, 'utf8'), (out) => {
    const prefix = condaPrefix('oracle-torch', 'python=3.12', 'nomkl', 'pytorch-cpu', 'torchvision', 'onnxscript');
    run(join(prefix, 'bin/python'), [script, out], { env: pythonVariables });
  });
  const names = fs.readdirSync(folder).filter((name) => name.endsWith('.onnx'));
  return names.map((name) => ({
    name: basename(name, '.onnx'),
    file: join(folder, name),
    shape: [1, 3, 64, 64],
    flags: [],
  }));
}

function onPaddleJs(names) {
  const references = Object.entries(REFERENCES).map(([name, shape]) => ({
    name,
    file: referenceOf(name),
    shape,
    flags: ['--text'],
  }));
  const scratch = fs.mkdtempSync(join(tmpdir(), 'paddlejs-opt-'));
  const passes = (...args) =>
    spawnSync(process.execPath, args, { stdio: ['ignore', 'inherit', 'inherit'] }).status === 0;
  for (const { name, file, shape, flags } of [...references, ...torchExports()]) {
    if (names.length > 0 && !names.includes(name)) continue;
    const isRight =
      passes(cli, file, '-o', join(scratch, name), '--input-shape', `${shape}`) &&
      passes(join(shared, 'referee/referee.mjs'), file, join(scratch, name), '--shape', `${shape}`, ...flags);
    console.log(`${name}: ${isRight ? 'right' : 'FAILED'}`);
    if (!isRight) process.exitCode = 1;
  }
  fs.rmSync(scratch, { recursive: true });
}

export const onnxCommands = {
  'onnx-nodes': { summary: "Holds the evaluator and a round trip to ONNX's own node tests.", run: nodeTests },
  'onnx-slim': { summary: "Optimizes Paddle2ONNX's files, and compares with onnxslim.", run: slimming },
  'onnx-settle': { summary: "Reads each zoo model's ONNX output back, and optimizes it again.", run: settling },
  'onnx-paddlejs': { summary: "Runs Paddle2ONNX's and PyTorch's files on Paddle.js.", run: onPaddleJs },
};
