// A hint's flags can be pasted into a shell, whatever the model calls its tensors.
const { spawnSync } = require('node:child_process');
const { optimize } = require('../../dist/node.cjs');
const { formatOption, parseOption } = require('../../dist/tools.cjs');
const { errorsOf, root, scratchFolder } = require('../support/index.cjs');
const { asInput, onnxFile } = require('../support/onnx-model.cjs');

const NAMES = ['a b;$(echo c)', '/m/a,b', "it's", '-x', 'a\\,b\\', 'x:0=1', '输入 1'];

function convertInShell(model, flags = '') {
  const env = { NODE: process.execPath, ROOT: root };
  const options = { cwd: scratchFolder({ 'm.onnx': model }), env, encoding: 'utf8', shell: '/bin/sh' };
  const { stdout, stderr } = spawnSync(`"$NODE" "$ROOT/dist/cli.js" m.onnx -o out --json ${flags}`, options);
  return { ...JSON.parse(stdout), stderr };
}

const withSine = (name) =>
  onnxFile({
    inputs: { x: { shape: [1, 3, 4, 4] } },
    outputs: { y: {} },
    nodes: [
      ['Relu', 'x', name],
      ['Sin', name, 'y'],
    ],
  });

describe.each(NAMES)('the name %s', (name) => {
  test('is cut at as the hint says', () => {
    const { diagnostics, stderr } = convertInShell(withSine(name));
    const [flags] = /--outputs.*(?= to cut)/.exec(diagnostics[0].hint);
    expect(stderr).toContain(flags);
    expect(convertInShell(withSine(name), flags).before.outputs).toMatchObject([{ name }]);
  });

  test('is given a size as the hint says', () => {
    const inputs = { [name]: { shape: [1, 3, 'h', 'w'] }, other: { shape: [1] } };
    const model = onnxFile({ inputs, outputs: { y: {} }, nodes: [['Add', [name, 'other'], 'y']] });
    const [flags] = /--input-shape.*(?= to give)/.exec(convertInShell(model).diagnostics[0].hint);
    const { after } = convertInShell(model, `${flags.replace('H,W', '4,6')} --input-value other=1`);
    expect(after.inputs[0].shape).toEqual([1, 3, 4, 6]);
  });

  test("is a string in the library's hint", async () => {
    const [{ hint }] = await errorsOf(optimize(asInput(withSine(name))));
    expect(hint).toContain(`use { outputs: [${JSON.stringify(name)}] } to cut`);
    expect(hint).not.toContain('--');
  });
});

test('names come back from their text', () => {
  expect(parseOption('outputs', formatOption('outputs', NAMES))).toEqual(NAMES);
  const shapes = Object.fromEntries(NAMES.map((name) => [name, [1, -1]]));
  expect(parseOption('inputShape', formatOption('inputShape', shapes))).toEqual(shapes);
});

test.each(['1,3,48,-1', '(1, 3, 48, None)', '[1，3，48，?]', '1x3x48x-1', '1 × 3 × 48 × -1'])(
  'the shape %s',
  (text) => {
    expect(parseOption('inputShape', [text])).toEqual([1, 3, 48, -1]);
  },
);
