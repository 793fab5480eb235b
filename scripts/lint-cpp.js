// clang-format over all C++, the project's own rules, then clang-tidy over the native build's units. With --fix, it only formats.

import { readFileSync, readdirSync } from 'node:fs';

import { join } from 'node:path';
import { allSucceed, root, run, stop } from './shell.js';
import { findBreaches } from './source-rules.js';
import { lintPrefix } from './toolchain.js';

const tool = (name) => join(lintPrefix(), 'bin', name);
const fix = process.argv.includes('--fix');
const sources = ['src', 'tests'].flatMap((folder) =>
  readdirSync(join(root, folder), { recursive: true })
    .filter((name) => /\.(cpp|h)$/.test(name))
    .map((name) => join(folder, name)),
);
run(tool('clang-format'), [...(fix ? ['-i'] : ['--dry-run', '-Werror']), ...sources]);

if (!fix) {
  const breaches = findBreaches(join(root, 'src'));
  if (breaches.length > 0) stop(breaches.join('\n'));

  const build = join(root, 'build/native');
  const units = JSON.parse(readFileSync(join(build, 'compile_commands.json'), 'utf8'))
    .map(({ file }) => file)
    .filter((file) => file.startsWith(root) && !/proto/.test(file.slice(root.length)));
  const tidy = (unit) => [tool('clang-tidy'), ['--quiet', '-p', build, unit]];
  if (!(await allSucceed(units.map(tidy)))) stop('clang-tidy found problems.');
}
