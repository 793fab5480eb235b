// The package as users install it, outside the clone. FROM_GIT=1 also installs the last commit, which is a whole build.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { join } = require('node:path');
const { root, scratchFolder } = require('../support/index.cjs');

const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });
const example = join(root, 'examples/tiny-model');

function expectWorkingInstall(source, ...flags) {
  const project = scratchFolder({ 'package.json': '{}' });
  run(project, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', ...flags, source);
  expect(JSON.parse(run(project, 'npx', 'paddlejs-opt', example, '-o', 'out', '--json')).after.ops).toBe(4);
  const call = `.optimize({ model: ${fs.readFileSync(join(example, 'model.json'))} }).then(({ model }) => process.stdout.write(model.ops[0].type))`;
  expect(run(project, process.execPath, '-e', `require('paddlejs-opt')${call}`)).toBe('feed');
  expect(run(project, process.execPath, '--input-type=module', '-e', `(await import('paddlejs-opt'))${call}`)).toBe(
    'feed',
  );
}

test('the tarball needs no compiler and no install script', () => {
  const folder = scratchFolder();
  // Packing runs `prepare`, whatever it is told in some versions of npm, and that must not rebuild dist/ under other tests.
  const manifest = JSON.parse(fs.readFileSync(join(root, 'package.json'), 'utf8'));
  expect(Object.keys(manifest.scripts).filter((name) => name.endsWith('install'))).toEqual([]);
  fs.writeFileSync(join(folder, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  for (const name of manifest.files) fs.cpSync(join(root, name), join(folder, name), { recursive: true });
  const [{ filename }] = JSON.parse(run(folder, 'npm', 'pack', '--json'));
  expectWorkingInstall(join(folder, filename), '--ignore-scripts');
});

(process.env.FROM_GIT ? test : test.skip)(
  'a git URL builds through prepare',
  () => expectWorkingInstall(`git+file://${root}`),
  1_800_000,
);
