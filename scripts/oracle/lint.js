// Lints and type-checks the oracle's Python. It needs no Paddle.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { cache } from '../toolchain.js';
import { oracleFolder, runPython } from './python.js';

export function lint(args) {
  const { fix } = parseArgs({ args, options: { fix: { type: 'boolean' } } }).values;
  process.chdir(oracleFolder);
  runPython('lint', 'ruff', ['format', '--no-cache', '--quiet', ...(fix ? [] : ['--check'])]);
  runPython('lint', 'ruff', ['check', '--no-cache', '--quiet', ...(fix ? ['--fix'] : [])]);
  runPython('lint', 'mypy', ['--cache-dir', join(cache, 'oracle-mypy'), '.']);
}
