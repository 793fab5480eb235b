// Whatever goes wrong while the command writes, the folder holds one whole model afterwards.
const { execFile, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { join } = require('node:path');
const { promisify } = require('node:util');
const { cli, cliWithHook, filesOf, modelOf, readFolder, root, scratchFolder } = require('../support/index.cjs');

const larger = scratchFolder(filesOf(modelOf((b, x) => b.conv(b.op('relu', x), 4, 2000))));
const command = (out) => [join(root, 'dist/cli.js'), larger, '-o', out, '--chunk-size', '100'];

function earlierOutput(input = join(root, 'examples/tiny-model'), ...flags) {
  const out = scratchFolder();
  expect(cli(input, '-o', out, ...flags).status).toBe(0);
  return [out, readFolder(out)];
}

/** Runs the command, and in it `action` just before the given call of a function of node:fs. */
function disturbed(out, name, call, action, comparison = '===') {
  const hook = `import fs from 'node:fs'; import { syncBuiltinESMExports } from 'node:module';
    const original = fs.${name};
    let calls = 0;
    fs.${name} = (...args) => { if (++calls ${comparison} ${call}) ${action}; return original(...args); };
    syncBuiltinESMExports();`;
  return cliWithHook(hook, ...command(out).slice(1));
}

const refusal = (cause) => ({
  status: 1,
  stderr: expect.stringMatching(new RegExp(`(?=.*unwritable-output).*${cause}`, 's')),
});

test('a disk that takes the graph but not the weights', () => {
  const [out, before] = earlierOutput();
  const limited = ['-c', 'ulimit -f 16 && exec "$@"', 'sh', process.execPath, ...command(out)];
  expect(spawnSync('sh', limited, { encoding: 'utf8' })).toMatchObject(refusal('EFBIG'));
  expect(readFolder(out)).toEqual(before);
});

test('a folder that cannot be written', () => {
  const [out, before] = earlierOutput();
  fs.chmodSync(out, 0o555);
  // Root can write anywhere.
  const result = disturbed(out, 'mkdirSync', 1, 'process.getuid() === 0 && process.setuid(65534)');
  fs.chmodSync(out, 0o755);
  expect(result).toMatchObject(refusal('EACCES'));
  expect(readFolder(out)).toEqual(before);
});

test.each([1, 2, 3, 4, 5, 6])('move number %d fails', (call) => {
  const [out, before] = earlierOutput();
  expect(disturbed(out, 'renameSync', call, "throw new Error('ENOSPC')")).toMatchObject(refusal('ENOSPC'));
  expect(readFolder(out)).toEqual(before);
});

describe.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('%s', (signal) => {
  const interrupt = `process.kill(process.pid, '${signal}')`;

  test('before the writing leaves the earlier output', () => {
    const [out, before] = earlierOutput();
    expect(disturbed(out, 'readSync', 1, interrupt).signal).toBe(signal);
    expect(readFolder(out)).toEqual(before);
  });

  test('between two moves waits until the new output is whole', () => {
    const [out] = earlierOutput();
    disturbed(out, 'renameSync', 3, interrupt);
    expect(readFolder(out)).toEqual(earlierOutput(larger, '--chunk-size', '100')[1]);
  });
});

test('being killed while writing leaves the earlier output', () => {
  const [out, before] = earlierOutput();
  expect(disturbed(out, 'writeFileSync', 2, "process.kill(process.pid, 'SIGKILL')").signal).toBe('SIGKILL');
  for (const [name, bytes] of Object.entries(before)) expect(fs.readFileSync(join(out, name))).toEqual(bytes);
});

test.each([2, 3, 4])('after being killed before move number %d, the next run writes a whole model', (call) => {
  const [out] = earlierOutput();
  expect(disturbed(out, 'renameSync', call, "process.kill(process.pid, 'SIGKILL')").signal).toBe('SIGKILL');
  expect(cli(larger, '-o', out).status).toBe(0);
  expect(fs.readdirSync(out).filter((name) => !name.startsWith('.'))).toEqual(['chunk_1.dat', 'model.json']);
});

test('earlier files that cannot be put back are kept, and the error says where', () => {
  const [out, before] = earlierOutput();
  const result = disturbed(out, 'renameSync', 3, "throw new Error('EIO')", '>=');
  expect(result).toMatchObject(refusal('EIO'));
  expect(readFolder(/are in (.*)\./.exec(result.stderr)[1])).toEqual(before);
});

test('a failure removes the folders that it made, but not what another program has put there since', () => {
  const parent = scratchFolder();
  const intrude = `{ fs.mkdirSync(${JSON.stringify(join(parent, 'new/theirs'))}); throw new Error('ENOSPC'); }`;
  expect(disturbed(join(parent, 'new/ours/out'), 'renameSync', 1, intrude)).toMatchObject(refusal('ENOSPC'));
  expect(fs.readdirSync(parent, { recursive: true })).toEqual(['new', 'new/theirs']);
});

test('a folder that another run does not leave is refused', () => {
  const [out] = earlierOutput();
  fs.mkdirSync(join(out, `.paddlejs-opt-${process.pid}-abcdef`));
  expect(cli(larger, '-o', out)).toMatchObject(refusal('another run'));
});

test('runs that write to one folder at once leave one of their models', async () => {
  const out = scratchFolder();
  const flags = ['1', '2', '3'].map((size) => ['--chunk-size', size]);
  await Promise.all(flags.map((each) => promisify(execFile)(process.execPath, [...command(out), ...each])));
  expect(flags.map((each) => earlierOutput(larger, ...each)[1])).toContainEqual(readFolder(out));
});
