// The command takes a model as people download it: in an archive.
const fs = require('node:fs');
const { join } = require('node:path');
const { gzipSync } = require('node:zlib');
const { zipSync } = require('fflate');
const { createTar } = require('nanotar');
const { cli, cliWithHook, readFolder, root, scratchFolder } = require('../support/index.cjs');
const { YAML, classifier } = require('../recipe/models.cjs');
const { PADDLE, inFolder, tarOf } = require('../support/web-models.cjs');

const tiny = join(root, 'examples/tiny-model');
const saved = (name, bytes) => join(scratchFolder({ [name]: bytes }), name);

describe('an archive', () => {
  const litter = { '__MACOSX/._model.json': new Uint8Array(9), ...inFolder('.ipynb_checkpoints', readFolder(tiny)) };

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

  const inspected = (path) => JSON.parse(cli('inspect', path, '--json').stdout);
  const pets = { 'm/model.onnx': classifier(2), 'shared/pets.yml': Buffer.from(YAML.classifier(['cat', 'dog'])) };

  /** With a last entry "m/inference.yml" of this type, which is 1 for a hard link and 2 for a symbolic one. */
  function tarWithLink(type, target) {
    const files = Object.entries(pets).map(([name, data]) => ({ name, data: new Uint8Array(data) }));
    const tar = Buffer.from(createTar([...files, { name: 'm/inference.yml', data: new Uint8Array() }]));
    const header = tar.subarray(tar.indexOf('m/inference.yml')).subarray(0, 512);
    header.write(`        ${type}${target}`, 148);
    header.write(
      `${header
        .reduce((sum, byte) => sum + byte)
        .toString(8)
        .padStart(6, '0')}\0`,
      148,
    );
    return tar;
  }

  test.each([
    ['a hard link in a tar', () => tarWithLink(1, './shared/pets.yml')],
    ['a symbolic link in a tar', () => tarWithLink(2, '../shared/pets.yml')],
    ['a symbolic link in a zip', () => zipSync({ ...pets, 'm/inference.yml': Buffer.from('../shared/pets.yml') })],
  ])('keeps a recipe that is %s', (_, archive) => {
    expect(inspected(saved('m', archive())).recipe).toMatchObject({ file: 'inference.yml', labels: ['cat', 'dog'] });
  });

  const cutAtRecipe = (bytes) => (tar) => tar.subarray(0, tar.indexOf('shared/pets.yml') + bytes);
  const asBzip2 = (zip) => zip.writeUInt16LE(12, zip.indexOf('PK\x01\x02') + 10);
  test.each([
    ['a link that leads out of it', () => tarWithLink(2, '/etc/pets.yml'), /link to .*Unpack it yourself/],
    ['a cut between two files', () => cutAtRecipe(0)(tarOf(pets)), /truncated.*Download it again/],
    ['a cut within a header', () => cutAtRecipe(200)(tarOf(pets)), /truncated.*Download it again/],
    ['bzip2', () => zipWith(asBzip2), /compressed with bzip2 Unpack it yourself/],
  ])('with %s is refused for that', (_, archive, words) => {
    const [{ id, message, hint }] = inspected(saved('m', archive())).diagnostics;
    expect([id, `${message} ${hint}`]).toEqual(['broken-archive', expect.stringMatching(words)]);
  });

  test('may name its folder with a space and letters beyond ASCII, in a PAX header', () => {
    expect(inspected(join(__dirname, 'inputs/pax-space.tar.gz')).ops).toBe(inspected(tiny).ops);
  });

  test('may be one compressed ONNX file', () => {
    expect(inspected(saved('model.onnx.gz', gzipSync(classifier(2)))).outputs).toMatchObject([{ shape: [-1, 2] }]);
  });

  test('with two models is a folder in the path of either', () => {
    const path = saved('both.zip', zipSync({ 'a/two.onnx': classifier(2), 'b/c/three.onnx': classifier(3) }));
    expect(inspected(path).diagnostics[0].hint).toContain(`such as ${path}/a/two.onnx.`);
    const classesAt = (inner) => inspected(`${path}/${inner}`).outputs[0].shape[1];
    expect(['a/two.onnx', 'a/', 'b'].map(classesAt)).toEqual([2, 2, 3]);
    expect(inspected(`${path}/z`).diagnostics).toMatchObject([{ id: 'missing-file' }]);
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
