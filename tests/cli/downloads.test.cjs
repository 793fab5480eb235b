// The command takes what people download: archives as models, and pictures as samples.
const fs = require('node:fs');
const { join } = require('node:path');
const { gzipSync } = require('node:zlib');
const { zipSync } = require('fflate');
const { cli, cliWithHook, readFolder, root, scratchFolder } = require('../support/index.cjs');
const { PADDLE, inFolder, tarOf } = require('../support/web-models.cjs');

const tiny = join(root, 'examples/tiny-model');
const saved = (name, bytes) => join(scratchFolder({ [name]: bytes }), name);

describe('an archive', () => {
  const litter = { '__MACOSX/._model.json': new Uint8Array(9) };

  test.each([
    ['det_infer.tar', () => PADDLE, (files) => tarOf(inFolder('det_infer', files))],
    ['det.tar.gz', () => PADDLE, (files) => gzipSync(tarOf(inFolder('./a/b', files)))],
    ['net.zip', () => readFolder(tiny), (files) => zipSync({ ...inFolder('模型', files), ...litter })],
    ['download', () => readFolder(tiny), (files) => zipSync(files)],
  ])('such as %s converts as its folder does', (name, files, pack) => {
    const [packed, plain] = [saved(name, pack(files())), scratchFolder(files())].map((input) => {
      const output = scratchFolder();
      expect(cli(input, '-o', output, '--input-shape', '1,3,8,8')).toMatchObject({ status: 0 });
      return readFolder(output);
    });
    expect(packed).toEqual(plain);
  });

  const zipWith = (damage) => {
    const zip = Buffer.from(zipSync(readFolder(tiny), { level: 0 }));
    damage(zip);
    return zip;
  };
  test.each([
    ['a flipped bit', 'broken-archive', () => zipWith((zip) => (zip[100] ^= 1))],
    ['a tar that is cut short', 'broken-archive', () => tarOf(readFolder(tiny)).subarray(0, 1100)],
    ['a tar.gz that is cut short', 'broken-archive', () => gzipSync(tarOf(readFolder(tiny))).subarray(0, 900)],
    ['600 MB', 'archive-too-large', () => zipWith((zip) => zip.writeUInt32LE(6e8, zip.indexOf('PK\x01\x02') + 24))],
    ['no model', 'no-model', () => zipSync({ 'notes.txt': new Uint8Array(3) })],
  ])('with %s is refused', (_, id, archive) => {
    const { status, stdout } = cli('inspect', saved('model.zip', archive()), '--json');
    expect([status, JSON.parse(stdout).diagnostics]).toMatchObject([1, [{ id }]]);
  });

  test('is never overwritten', () => {
    const archive = zipSync(readFolder(tiny));
    const path = saved('model.onnx', archive);
    expect(cli(path, '-o', path).status).toBe(2);
    expect(fs.readFileSync(path).equals(archive)).toBe(true);
  });
});

test('a terminal is shown each stage, on a line that is erased at the end', () => {
  const { stderr } = cliWithHook('process.stderr.isTTY = true', tiny, '-o', scratchFolder(), '--verify');
  const lines = stderr.split('\r\x1b[K');
  expect([...new Set(lines.slice(1, -1).map((line) => line.split('...')[0]))]).toEqual([
    'read',
    'optimize',
    'write',
    'verify',
  ]);
  expect(lines.at(-1)).toContain('Wrote');
});
