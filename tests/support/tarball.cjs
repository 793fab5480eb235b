// The package as `npm pack` makes it, from what is in dist/.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { join } = require('node:path');
const { root, scratchFolder } = require('./index.cjs');

const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

const npmInstall = (project, ...args) =>
  run(project, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', ...args);

/** Gives the tarball's path. */
function packTarball() {
  const folder = scratchFolder();
  // Packing runs `prepare`, whatever it is told in some versions of npm, and that must not rebuild dist/ under other tests.
  const manifest = require('../../package.json');
  fs.writeFileSync(join(folder, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  for (const name of manifest.files) fs.cpSync(join(root, name), join(folder, name), { recursive: true });
  return join(folder, JSON.parse(run(folder, 'npm', 'pack', '--json'))[0].filename);
}

module.exports = { npmInstall, packTarball, run };
