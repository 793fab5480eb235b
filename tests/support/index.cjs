const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { tmpdir } = require('node:os');
const { dirname, join } = require('node:path');
const { TOLERANCE, difference } = require('./compare.cjs');

const root = join(__dirname, '../..');
/** Real models and cases, beside the clone. They are no part of the project, and tests of them are skipped without it. */
const shared = join(root, '../shared');
const describeShared = (title, body) => (fs.existsSync(shared) ? describe(title, body) : test.skip(title, () => {}));

const scratchFolders = [];
const removeScratchFolders = () =>
  scratchFolders.forEach((folder) => fs.rmSync(folder, { recursive: true, force: true }));
// The benchmarks run outside Jest.
if (globalThis.afterAll) afterAll(removeScratchFolders);
else process.on('exit', removeScratchFolders);

/** A new folder that holds `files`, and is removed after the test file. */
function scratchFolder(files = {}) {
  const folder = fs.mkdtempSync(join(tmpdir(), 'paddlejs-opt-test-'));
  scratchFolders.push(folder);
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
    fs.writeFileSync(join(folder, name), content);
  }
  return folder;
}

const readFolder = (folder) =>
  Object.fromEntries(fs.readdirSync(folder).map((name) => [name, fs.readFileSync(join(folder, name))]));

/** Runs the command line. Gives `{ status, stdout, stderr }`. */
const cli = (...args) =>
  spawnSync(process.execPath, [join(root, 'dist/cli.js'), ...args], { encoding: 'utf8', maxBuffer: 2 ** 28 });

/** The same, after `hook`, the code of a module, has run in the command's process. */
const cliWithHook = (hook, ...args) =>
  spawnSync(
    process.execPath,
    ['--import', `data:text/javascript,${encodeURIComponent(hook)}`, join(root, 'dist/cli.js'), ...args],
    { encoding: 'utf8' },
  );

/** The errors with which a call is rejected. */
async function errorsOf(call) {
  const failure = await call.then(
    () => new Error('The call succeeded.'),
    (error) => error,
  );
  if (!failure.diagnostics) throw failure;
  return failure.diagnostics.filter(({ severity }) => severity === 'error');
}

module.exports = {
  ...require('./model.cjs'),
  TOLERANCE,
  cli,
  cliWithHook,
  describeShared,
  difference,
  errorsOf,
  readFolder,
  root,
  scratchFolder,
  shared,
};
