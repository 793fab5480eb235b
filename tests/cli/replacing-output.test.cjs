// What the command may replace in an output folder, and what it must leave.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { join } = require('node:path');
const { cli, filesOf, modelOf, readFolder, root, scratchFolder } = require('../support/index.cjs');
const { LAYOUTS } = require('../support/paddle-affine.cjs');

const tiny = join(root, 'examples/tiny-model');
const { 'model.json': tinyJson, 'chunk_1.dat': tinyChunk } = readFolder(tiny);
const TINY_FILES = { 'model.json': tinyJson, 'chunk_1.dat': tinyChunk };
const MINI = ['--target', 'miniprogram'];
const KINDS = {
  web: [],
  'web in many chunks': ['--chunk-size', '1'],
  packed: ['--precision', 'f16', '--chunk-size', '1'],
  miniprogram: MINI,
  'miniprogram in many parts': [...MINI, '--chunk-size', '1'],
};

/** Everything under a folder: the bytes of files, the targets of links, and the folders themselves. */
function treeOf(folder) {
  const describeEntry = (entry, path) =>
    entry.isFile()
      ? fs.readFileSync(path)
      : entry.isDirectory()
        ? treeOf(path)
        : entry.isSymbolicLink() && fs.readlinkSync(path);
  const entries = fs.readdirSync(folder, { withFileTypes: true });
  return Object.fromEntries(entries.map((entry) => [entry.name, describeEntry(entry, join(folder, entry.name))]));
}

function convert(input, out, ...flags) {
  expect(cli(input, '-o', out, ...flags)).toMatchObject({ status: 0 });
  return out;
}

const outputs = new Map();
/** A new folder with the example's output. */
function outputWith(...flags) {
  const key = flags.join();
  if (!outputs.has(key)) outputs.set(key, convert(tiny, scratchFolder(), ...flags));
  return copyOf(outputs.get(key));
}

function copyOf(folder) {
  const copy = scratchFolder();
  fs.cpSync(folder, copy, { recursive: true });
  return copy;
}

const AS_INPUT = { status: 2, stderr: expect.stringContaining('never overwritten') };
const AS_FOREIGN = { status: 1, stderr: expect.stringContaining('[unwritable-output]') };

function expectRefusal(refusal, folder, ...args) {
  const before = treeOf(folder);
  expect(cli(...args)).toMatchObject(refusal);
  expect(treeOf(folder)).toEqual(before);
}

describe('the input is never touched', () => {
  test.each([[[]], [MINI], [['--graph-only']]])('by any spelling of its folder: %j', (flags) => {
    const parent = scratchFolder({ 'in/a/model.json': tinyJson, 'in/a/chunk_1.dat': tinyChunk, 'in/b/file': '' });
    fs.symlinkSync('in/a', join(parent, 'link'));
    fs.symlinkSync('in/b', join(parent, 'deep'));
    for (const out of ['in/a', 'in/a/', 'link', 'in/nope/../a', 'in/a/nope/..', 'deep/../a', 'nope/../deep/../a']) {
      expectRefusal(AS_INPUT, parent, join(parent, 'in/a'), '-o', `${parent}/${out}`, ...flags);
    }
  });

  describe.each(['symlinkSync', 'linkSync'])('when %s joins it to the output', (link) => {
    test.each([
      ['a chunk to be replaced', 'chunk_1.dat', []],
      ['a chunk to be removed', 'chunk_3.dat', []],
      ['a chunk to be removed for another target', 'chunk_1.dat', MINI],
      ['the graph to be removed for another target', 'model.json', MINI],
      ['a chunk that --graph-only does not read', 'chunk_3.dat', ['--graph-only']],
    ])('%s', (_, name, flags) => {
      const out = outputWith('--chunk-size', '1');
      const own = name === 'model.json' ? name : 'chunk_1.dat';
      const input = name === 'model.json' ? copyOf(out) : scratchFolder(TINY_FILES);
      fs.renameSync(join(input, own), join(out, name));
      fs[link](join(out, name), join(input, own));
      expectRefusal(AS_INPUT, out, input, '-o', out, ...flags);
    });
  });

  test('when it is a Paddle 3 model named model.json', () => {
    const [graph, weights] = Object.values(LAYOUTS.pir);
    const folder = scratchFolder({ 'model.json': graph, 'model.pdiparams': weights });
    expectRefusal(AS_INPUT, folder, folder, '-o', folder);
  });

  test('when its parameters, or a sample, have the name of the output', () => {
    const out = scratchFolder({ 'p.onnx': LAYOUTS.pdmodel['inference.pdiparams'], 's.onnx': new Float32Array(768) });
    const [params, sample] = [join(out, 'p.onnx'), join(out, 's.onnx')];
    const model = join(scratchFolder(LAYOUTS.pdmodel), 'inference.pdmodel');
    expectRefusal(AS_INPUT, out, '--modelPath', model, '--paramPath', params, '-o', params);
    expectRefusal(AS_INPUT, out, tiny, '--sample', sample, '-o', `${out}/nope/../s.onnx`);
  });
});

test('".." after a link leads where the system says, for the input and the output', () => {
  const parent = scratchFolder({ 'far/in/model.json': tinyJson, 'far/in/chunk_1.dat': tinyChunk, 'far/b/file': '' });
  fs.symlinkSync('far/b', join(parent, 'link'));
  convert(`${parent}/link/../in`, `${parent}/link/../out`);
  expect(treeOf(join(parent, 'far/out'))).toEqual(treeOf(outputWith()));
  expect(fs.readdirSync(parent)).toEqual(['far', 'link']);
});

describe("someone else's file", () => {
  const otherModel = filesOf(modelOf((b, x) => b.conv(x, 4, 4)));

  test.each([
    ['model.js', { 'model.js': 'export class Model {}' }, MINI],
    ['part_1/data.js', { 'part_1/data.js': 'exports.data = [];' }, MINI],
    ['part_1', { part_1: 'a file' }, MINI],
    ['model.json', { 'model.json': '{ "modelTopology": {} }' }, []],
    ['model.json', { 'model.json': '{ "notes": { "optimizer": "paddlejs-opt" } }' }, []],
    ['model.json', { 'model.json': 'null' }, ['--graph-only']],
    ['model.json', otherModel, []],
    ['chunk_1.dat', { 'chunk_1.dat': 'mine' }, []],
    ['chunk_1.dat', { 'chunk_1.dat': 'mine' }, ['--graph-only']],
    ['chunk_1.dat', { 'chunk_1.dat/file': 'mine' }, []],
  ])('is not replaced: %s (%#)', (name, files, flags) => {
    const out = scratchFolder(files);
    const refusal = { status: 1, stderr: expect.stringContaining(`${name} is in the way`) };
    expectRefusal(refusal, out, tiny, '-o', out, ...flags);
  });

  test('is not replaced when the new model needs more chunks than the earlier one', () => {
    const out = outputWith();
    fs.writeFileSync(join(out, 'chunk_2.dat'), 'mine');
    expectRefusal(AS_FOREIGN, out, tiny, '-o', out, '--chunk-size', '1');
  });

  test('may be a broken link, a pipe, or a linked folder', () => {
    const parent = scratchFolder({ 'link/file': '', 'pipe/file': '', 'linked/file': '' });
    fs.symlinkSync('nowhere', join(parent, 'link/model.json'));
    execFileSync('mkfifo', [join(parent, 'pipe/model.js')]);
    fs.symlinkSync('../link', join(parent, 'linked/part_1'));
    expectRefusal(AS_FOREIGN, parent, tiny, '-o', join(parent, 'link'));
    for (const out of ['pipe', 'linked']) expectRefusal(AS_FOREIGN, parent, tiny, '-o', join(parent, out), ...MINI);
  });

  test.each([
    [MINI, { 'model.json': 'mine' }],
    [[], { 'model.js': 'mine' }],
  ])('is not removed: %j', (flags, entry) => {
    const names = ['chunk_0.dat', 'chunk_01.dat', 'chunk_9.dat', 'chunk_1.dat.bak', 'part_3/data.js', 'part_1/notes'];
    const theirs = { ...entry, ...Object.fromEntries(names.map((name) => [name, 'mine'])) };
    const out = scratchFolder(theirs);
    convert(tiny, out, ...flags, '--chunk-size', '4');
    convert(tiny, out, ...flags);
    for (const name of Object.keys(theirs)) expect(fs.readFileSync(join(out, name), 'utf8')).toBe('mine');
  });

  test('is not removed for having taken the place of a part, or for lying beside one', () => {
    const out = outputWith(...MINI, '--chunk-size', '4');
    for (const name of ['part_1/notes', 'part_2/data.js']) fs.writeFileSync(join(out, name), 'mine');
    const mine = Buffer.from('mine');
    const expected = { ...treeOf(outputWith()), part_1: { notes: mine }, part_2: { 'data.js': mine } };
    expect(treeOf(convert(tiny, out))).toEqual(expected);
  });

  test('is not changed through a link from the earlier output', () => {
    const [out, backup] = [scratchFolder(), outputWith()];
    fs.symlinkSync(join(backup, 'model.json'), join(out, 'model.json'));
    fs.linkSync(join(backup, 'chunk_1.dat'), join(out, 'chunk_1.dat'));
    expect(treeOf(convert(tiny, out, ...KINDS.packed))).toEqual(treeOf(outputWith(...KINDS.packed)));
    expect(treeOf(backup)).toEqual(treeOf(outputWith()));
  });

  test.each([
    ['a weight has changed', (file) => Buffer.from(file).fill(7, 1000, 1004)],
    ['metadata was added', (file) => Buffer.concat([file, Buffer.from('\x72\x06\x0a\x01a\x12\x01b')])],
  ])('is what our ONNX file becomes once %s', (_, edit) => {
    const path = convert(tiny, join(scratchFolder(), 'model.onnx'));
    const edited = edit(fs.readFileSync(convert(tiny, path, '--opset', '13')));
    fs.writeFileSync(path, edited);
    const stderr = expect.stringContaining('model.onnx was changed after paddlejs-opt wrote it');
    expect(cli(tiny, '-o', path)).toMatchObject({ status: 1, stderr });
    expect(fs.readFileSync(path)).toEqual(edited);
  });

  test('is not replaced by ONNX output, though an empty one is', () => {
    const out = scratchFolder({ 'theirs.onnx': '\x08\x08\x12\x07pytorch', 'folder.onnx/file': '', 'empty.onnx': '' });
    for (const name of ['theirs.onnx', 'folder.onnx']) expectRefusal(AS_FOREIGN, out, tiny, '-o', join(out, name));
    expect(fs.statSync(convert(tiny, join(out, 'empty.onnx'))).size).toBeGreaterThan(0);
  });
});

describe('the folder holds one whole model', () => {
  const pairs = Object.keys(KINDS).flatMap((first) => ['web', 'miniprogram'].map((second) => [first, second]));

  test.each(pairs)('after %s and then %s', (first, second) => {
    const out = convert(tiny, outputWith(...KINDS[first]), ...KINDS[second]);
    expect(treeOf(out)).toEqual(treeOf(outputWith(...KINDS[second])));
  });

  test.each(['f32', 'f16', 'int8', 'miniprogram'])('after what version 0.1 wrote as %s', (format) => {
    const out = convert(tiny, copyOf(join(root, 'tests/fixtures/0.1', format)));
    expect(treeOf(out)).toEqual(treeOf(outputWith()));
  });

  test('after version 0.1 wrote ONNX', () => {
    const path = join(copyOf(join(root, 'tests/fixtures/0.1/onnx')), 'model.onnx');
    const expected = fs.readFileSync(convert(tiny, join(scratchFolder(), 'model.onnx'), '--opset', '13'));
    expect(fs.readFileSync(convert(tiny, path, '--opset', '13'))).toEqual(expected);
  });

  test('after version 0.1 left both targets in it, each without its weights', () => {
    const stored = (name) => fs.readFileSync(join(root, 'tests/fixtures/0.1', name));
    const out = scratchFolder({ 'model.json': stored('f32/model.json'), 'model.js': stored('miniprogram/model.js') });
    expect(treeOf(convert(tiny, out))).toEqual(treeOf(outputWith()));
  });

  test('after an editor has formatted the earlier graph', () => {
    const out = outputWith('--chunk-size', '1');
    const path = join(out, 'model.json');
    fs.writeFileSync(path, `\ufeff${JSON.stringify(JSON.parse(fs.readFileSync(path)), null, 2)}\r\n`);
    expect(treeOf(convert(tiny, out))).toEqual(treeOf(outputWith()));
  });

  test('after a copy of the input', () => {
    expect(treeOf(convert(tiny, scratchFolder(TINY_FILES)))).toEqual(treeOf(outputWith()));
  });
});

describe('--graph-only', () => {
  const graph = () => treeOf(outputWith('--graph-only'));
  const whole = () => ({ ...graph(), 'chunk_1.dat': tinyChunk });
  const withoutChunks = scratchFolder({ 'model.json': tinyJson });

  test('writes only the graph where there are no weights, however often', () => {
    expect(Object.keys(treeOf(convert(tiny, outputWith('--graph-only'), '--graph-only')))).toEqual(['model.json']);
  });

  test.each(Object.keys(KINDS))("puts the input's chunks in the place of %s", (kind) => {
    expect(treeOf(convert(tiny, outputWith(...KINDS[kind]), '--graph-only'))).toEqual(whole());
  });

  test('renumbers chunks that count from 0', () => {
    const input = scratchFolder({ 'model.json': tinyJson, 'chunk_0.dat': tinyChunk });
    expect(treeOf(convert(input, outputWith(), '--graph-only'))).toEqual(whole());
  });

  test('replaces chunks of the right size and the wrong values', () => {
    const out = scratchFolder({ ...graph(), 'chunk_1.dat': Buffer.alloc(tinyChunk.length) });
    expect(treeOf(convert(tiny, out, '--graph-only'))).toEqual(whole());
  });

  test("keeps a link to the input's chunk", () => {
    const out = scratchFolder();
    fs.symlinkSync(join(tiny, 'chunk_1.dat'), join(out, 'chunk_1.dat'));
    for (let round = 0; round < 2; round++) convert(tiny, out, '--graph-only');
    expect(treeOf(out)).toEqual({ ...graph(), 'chunk_1.dat': join(tiny, 'chunk_1.dat') });
  });

  test('on an input without chunks, keeps those of the folder if they fit', () => {
    const out = scratchFolder(TINY_FILES);
    for (let round = 0; round < 2; round++) convert(withoutChunks, out, '--graph-only');
    expect(treeOf(out)).toEqual(whole());
  });

  test('on an input without chunks, refuses weights that may not fit', () => {
    const sameSize = scratchFolder({ ...treeOf(outputWith()), 'chunk_1.dat': Buffer.alloc(tinyChunk.length) });
    for (const out of [outputWith(), outputWith(...MINI), sameSize, scratchFolder({ 'chunk_1.dat': 'short' })]) {
      expectRefusal(AS_FOREIGN, out, withoutChunks, '-o', out, '--graph-only');
    }
  });
});
