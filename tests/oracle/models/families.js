// Converts the zoo for each target, and writes the table of docs/targets.md from what came of it.
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { format } from 'prettier';
import { root } from '../../../scripts/shell.js';
import { modelsIn, readJson, withWeights, zoo } from './folders.js';

/** Paddle.js needs every size, and a value for every input but the picture. */
const fixing = (inputs) =>
  Object.entries(inputs).flatMap(([name, { shape, values }]) =>
    values ? ['--input-value', `${name}=${values}`] : ['--input-shape', `${name}:${shape}`],
  );

const TARGETS = {
  'Paddle.js': (inputs) => ['out', ...fixing(inputs)],
  'Paddle.js with `--cpu-fallback`': (inputs) => ['out', ...fixing(inputs), '--cpu-fallback'],
  ONNX: () => ['out.onnx'],
};

function converts(source, [output, ...flags]) {
  const cwd = fs.mkdtempSync(join(tmpdir(), 'paddlejs-opt-families-'));
  const { status } = spawnSync(process.execPath, [join(root, 'dist/cli.js'), source, '-o', output, ...flags], { cwd });
  fs.rmSync(cwd, { recursive: true });
  return status === 0;
}

function cell(models, target) {
  const refused = models.filter(({ results }) => !results[target]).map(({ name }) => `\`${name}\``);
  if (refused.length === 0 || refused.length === models.length) return refused.length === 0 ? 'all' : 'none';
  return `all but ${refused.join(', ')}`;
}

export async function families() {
  const byFamily = {};
  for (const folder of modelsIn(zoo)) {
    const { family, inputs } = readJson(join(folder, 'case.json'));
    const source = await withWeights(folder);
    const results = Object.values(TARGETS).map((argumentsFor) => converts(source, argumentsFor(inputs)));
    (byFamily[family] ??= []).push({ name: basename(folder), results });
  }
  const targets = Object.keys(TARGETS);
  const rows = Object.entries(byFamily)
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([family, models]) => [family, models.length, ...targets.map((_, target) => cell(models, target))]);
  const head = ['Family', 'Models', ...targets];
  const table = [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |\n`).join('');
  const page = join(root, 'docs/targets.md');
  const text = fs.readFileSync(page, 'utf8').replace(/^\| Family .*\n(\|.*\n)*/m, () => table);
  fs.writeFileSync(page, await format(text, { parser: 'markdown' }));
}
