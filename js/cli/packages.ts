// Tells a mini-program's author what goes where.
import { existsSync } from 'node:fs';
import { basename, dirname, join, posix, relative, resolve, sep } from 'node:path';
import type { PackageReport } from '../types.js';
import { columns, printable, size } from './terminal.js';

/** The output's path from the app.json above it. Failing that, the output is taken to be copied beside one. */
function pathInProject(output: string): string {
  for (let folder = output; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, 'app.json'))) return relative(folder, output).replaceAll(sep, '/');
  }
  return basename(output);
}

export function packagesText(packages: PackageReport[], output: string): string {
  const folder = pathInProject(resolve(output));
  const rows = packages.map(({ root, files, bytes }) => [
    root ? 'subpackage' : 'main package',
    files.map((name) => posix.join(folder, name)).join(', '),
    size(bytes),
  ]);
  const entries = packages
    .filter(({ root }) => root)
    .map(({ root }) => `    ${printable(JSON.stringify({ root: posix.join(folder, root), pages: [] }))}`);
  const advice = entries.length > 0 ? `\n\n  Add to "subpackages" in app.json:\n${entries.join(',\n')}` : '';
  return columns(rows) + advice;
}
