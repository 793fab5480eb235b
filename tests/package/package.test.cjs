// The package as users install it, outside the clone. FROM_GIT=1 also installs the last commit, which is a whole build.
const fs = require('node:fs');
const { join } = require('node:path');
const { root, scratchFolder } = require('../support/index.cjs');
const { npmInstall, packTarball, run } = require('../support/tarball.cjs');

const example = join(root, 'examples/tiny-model');

function expectWorkingInstall(source, ...flags) {
  const project = scratchFolder({ 'package.json': '{}' });
  npmInstall(project, ...flags, source);
  expect(JSON.parse(run(project, 'npx', 'paddlejs-opt', example, '-o', 'out', '--json')).after.ops).toBe(4);
  const call = `.optimize({ model: ${fs.readFileSync(join(example, 'model.json'))} }).then(({ model }) => process.stdout.write(model.ops[0].type))`;
  expect(run(project, process.execPath, '-e', `require('paddlejs-opt')${call}`)).toBe('feed');
  expect(run(project, process.execPath, '--input-type=module', '-e', `(await import('paddlejs-opt'))${call}`)).toBe(
    'feed',
  );
  const opening = `import { readFileSync as read } from 'node:fs';
    import { openModel } from 'paddlejs-opt/run';
    const files = { 'model.json': read('out/model.json'), 'chunk_1.dat': read('out/chunk_1.dat') };
    process.stdout.write((await (await openModel({ files })).run(new Float32Array(768))).outputs[0].shape.join());`;
  expect(run(project, process.execPath, '--input-type=module', '-e', opening)).toBe('1,4');
}

test('the tarball needs no compiler, no install script and no other package', () => {
  const manifest = require('../../package.json');
  expect(Object.keys(manifest.scripts).filter((name) => name.endsWith('install'))).toEqual([]);
  // WeChat's "Build npm" would try to pack them.
  expect(manifest.dependencies).toBeUndefined();
  expectWorkingInstall(packTarball(), '--ignore-scripts');
});

test('every bundled library has its licence in dist/licenses.txt, and is named in NOTICE', () => {
  const read = (path) => fs.readFileSync(join(root, path), 'utf8');
  const licences = read('dist/licenses.txt');
  const bundled = [...licences.matchAll(/^([\w@/.-]+) \d[\d.]+ \(.+\)$/gm)].map(([, name]) => name);
  expect(bundled).toEqual(expect.arrayContaining(['js-yaml', 'pbf', 'pngjs', 'jpeg-js', 'fflate']));
  expect(bundled.filter((name) => !read('NOTICE').includes(name))).toEqual([]);
  expect(licences).not.toContain('See NOTICE.');
});

test('the lock file names no registry', () => {
  const { packages } = require('../../package-lock.json');
  expect(Object.keys(packages).filter((path) => packages[path].resolved)).toEqual([]);
});

(process.env.FROM_GIT ? test : test.skip)(
  'a git URL builds through prepare',
  () => expectWorkingInstall(`git+file://${root}`),
  1_800_000,
);
