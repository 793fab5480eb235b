const fs = require('node:fs');
const { join } = require('node:path');
const { cli, filesOf, modelOf, root, scratchFolder } = require('../support/index.cjs');

const example = join(root, 'examples/tiny-model');
const modelFolder = (build = (b, x) => b.conv(b.op('relu', x), 4, 20)) => scratchFolder(filesOf(modelOf(build)));

test('shows before and after, and what each pass did, on standard error', () => {
  const out = join(scratchFolder(), '新/模型');
  const { status, stdout, stderr } = cli(example, '-o', out, '--verify');
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
  expect(stderr).toMatch(/GPU memory\n +before +12 .*\n +after +4 [^]*fold-into-producer +3 rewrites[^]*Verified/);
  expect(fs.readdirSync(out)).toEqual(['chunk_1.dat', 'model.json']);
});

test('--json prints the report alone, also on failure', () => {
  expect(JSON.parse(cli(join(example, 'model.json'), '-o', scratchFolder(), '--json').stdout).after.ops).toBe(4);
  const { status, stdout } = cli(scratchFolder({ 'model.json': '{' }), '-o', scratchFolder(), '--json');
  expect([status, JSON.parse(stdout).diagnostics[0].id]).toEqual([1, 'invalid-json']);
});

test.each([
  [[]],
  [[example]],
  [[example, '-o', 'out', '--frobnicate']],
  [[example, '-o', 'out', '--chunk-size', 'big']],
  [[example, '-o', 'out', '--input-shape', '1,3,H,W']],
  [[example, '-o', 'out', '--disable', 'no-such-pass']],
  [['inspect', example, '--verify']],
])('wrong usage exits 2: %j', (args) => {
  expect(cli(...args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('--help') });
});

test('inspect, check and run answer', () => {
  expect(cli('inspect', example).stdout).toMatch(/input +image +float32 \[1,3,16,16\][^]*batchnorm +2/);
  expect(cli('check', example)).toMatchObject({ status: 0, stderr: expect.stringContaining('12 shaders') });
  expect(
    cli(
      'check',
      modelFolder((b, x) => b.op('gelu', x)),
    ),
  ).toMatchObject({ status: 1, stderr: expect.stringContaining('optimize mends this') });
  expect(JSON.parse(cli('run', example).stdout).outputs).toMatchObject([{ shape: [1, 4], data: { length: 4 } }]);
});

test('a sample may be raw float32 or .npy, and must fit', () => {
  const values = Buffer.from(new Float32Array(768).fill(0.25).buffer);
  const header = "{'descr': '<f4', 'fortran_order': False, 'shape': (3, 16, 16), }".padEnd(117) + '\n';
  const npy = Buffer.concat([Buffer.from('\x93NUMPY\x01\x00\x76\x00' + header, 'latin1'), values]);
  const folder = scratchFolder({ 'x.bin': values, 'x.npy': npy, 'short.bin': values.subarray(4) });
  const run = (name) => cli('run', example, '--sample', join(folder, name));
  expect(run('x.npy').stdout).toBe(run('x.bin').stdout);
  expect(run('x.npy').stdout).not.toBe(cli('run', example).stdout);
  expect(run('short.bin')).toMatchObject({ status: 1, stderr: expect.stringContaining('wrong-sample') });
});

test('a bad model leaves no output folder', () => {
  const parent = scratchFolder();
  const bad = modelFolder((b, x) => b.op('no_such_op', x, {}, [1]));
  expect(cli(bad, '-o', join(parent, 'out')).status).toBe(1);
  expect(fs.readdirSync(parent)).toEqual([]);
});

test('names from a model cannot control the terminal', () => {
  const { stderr } = cli(
    modelFolder((b, x) => b.op('\x1b[2Jevil', x, {}, [1])),
    '-o',
    scratchFolder(),
  );
  expect(stderr).toContain('\\u001b[2Jevil');
  expect(stderr).not.toContain('\x1b');
});
