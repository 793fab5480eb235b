// A recipe stays with its own model: through a folder of downloads, a second conversion and a cut.
const { optimize } = require('../../dist/node.cjs');
const { errorsOf } = require('../support/index.cjs');
const { onnxFile } = require('../support/onnx-model.cjs');
const models = require('./models.cjs');

const { YAML } = models;
const PETS = YAML.classifier(['cat', 'dog']);

async function convert(files, entry, options) {
  const result = await optimize({ files, entry }, { format: 'onnx', ...options });
  const notes = result.report.diagnostics.filter(({ id }) => id.includes('recipe'));
  return { ...result, recipe: result.report.recipe, notes: notes.map(({ id, severity }) => `${severity} ${id}`) };
}

describe('a file is taken', () => {
  test.each([
    ['by its usual name', { 'pets.onnx': models.classifier(2), 'inference.yml': PETS }, 'inference.yml'],
    ['by any name', { 'pets.onnx': models.classifier(2), 'config.yml': PETS, 'ci.yml': 'on: push' }, 'config.yml'],
    [
      "by the model's name first",
      { 'pets.onnx': models.classifier(2), 'pets.yml': PETS, 'inference.yml': YAML.classifier(['up', 'down']) },
      'pets.yml',
    ],
    [
      "from the model's own folder",
      { 'a/pets.onnx': models.classifier(2), 'a/x.yml': PETS, 'b/inference.yml': YAML.classifier(['up', 'down']) },
      'x.yml',
    ],
  ])('%s', async (_, files, file) => {
    expect(await convert(files)).toMatchObject({ recipe: { file, labels: ['cat', 'dog'] }, notes: [] });
  });

  test('if it alone fits', async () => {
    const files = { 'pets.onnx': models.classifier(2), 'config.yml': PETS, 'inference.yml': YAML.textDetector };
    expect((await convert(files)).recipe.file).toBe('config.yml');
  });

  test('for the ONNX file that was made from the model that it names', async () => {
    const { recipe } = await convert({ 'model.onnx': models.segmenter(2), 'deploy.yaml': YAML.segmenter });
    expect(recipe.task).toBe('segment');
  });
});

test.each([
  ['is for another task', { 'm.onnx': models.recognizer(6), 'inference.yml': YAML.textDetector }],
  ['is for another task, whatever its name', { 'm.onnx': models.classifier(2), 'm.yml': YAML.detector(['a', 'b']) }],
  ['has the labels of another model', { 'm.onnx': models.classifier(3), 'inference.yml': PETS }],
  [
    'has the labels of another detector',
    { 'm.onnx': models.rawDetector(1), 'infer_cfg.yml': YAML.detector([...'ab']) },
  ],
  ['has the name of another model', { 'm.onnx': models.classifier(2), 'b.onnx': models.classifier(2), 'b.yml': PETS }],
  ['names another model', { 'm.onnx': models.textDetector(), 'deploy.yaml': YAML.segmenter }],
])('a file is left alone that %s', async (_, files) => {
  expect(await convert(files, 'm.onnx')).toMatchObject({ recipe: undefined, notes: ['warning unused-recipe'] });
});

test('a file for another task than the one that is named gives no steps', async () => {
  const files = { 'm.onnx': models.textDetector(), 'inference.yml': YAML.textDetector };
  expect((await convert(files, undefined, { task: 'matte' })).recipe).toEqual({ version: 1, task: 'matte' });
});

test('a file in another folder is not read, though the model is not named', async () => {
  const files = { 'cls/model.onnx': models.classifier(2), 'configs/inference.yml': PETS, 'inference.yml': PETS };
  expect(await convert(files)).toMatchObject({ recipe: undefined, notes: [] });
});

test('two files that fit and differ are an error', async () => {
  const files = { 'm.onnx': models.classifier(2), 'a.yml': PETS, 'b.yml': YAML.classifier(['up', 'down']) };
  expect(await errorsOf(convert(files))).toMatchObject([{ message: expect.stringContaining('a.yml, b.yml') }]);
});

describe('a file that cannot be read', () => {
  const beside = (name, content) => ({ 'm.onnx': models.classifier(2), [name]: content });
  const [utf16, gbk] = [Buffer.from(`\uFEFF${PETS}`, 'utf16le'), Buffer.from(`${PETS}# \xb9\xb7`, 'latin1')];

  test.each([
    ['UTF-16', 'inference.yml', utf16, 'Save it as UTF-8'],
    ['UTF-16', 'config.yml', utf16, 'Save it as UTF-8'],
    ['GBK', 'inference.yml', gbk, 'Save it as UTF-8'],
    ['GBK', 'config.yml', gbk, 'Save it as UTF-8'],
    ['cut short', 'inference.yml', PETS.slice(0, -9), 'unexpected end'],
    ['too large', 'inference.yml', PETS + '#'.repeat(5e6), 'more than'],
  ])('is an error: %s, as %s', async (_, name, content, cause) => {
    const [error] = await errorsOf(convert(beside(name, content)));
    expect([error.id, error.file, error.message + error.hint]).toEqual([
      'unreadable-recipe',
      name,
      expect.stringContaining(cause),
    ]);
  });

  test.each([
    ['empty', ''],
    ['encrypted', Buffer.alloc(99, 0xb6)],
    ['without steps', 'Global: {model_name: Pets}'],
    ['too deep', '['.repeat(1e5)],
  ])("and shows nothing of a toolkit's is an error where the usual steps would stand in: %s", async (_, content) => {
    const files = beside('inference.yml', content);
    expect(await convert(files)).toMatchObject({ recipe: undefined, notes: ['warning unreadable-recipe'] });
    expect(await errorsOf(convert(files, undefined, { task: 'classify' }))).toMatchObject([
      { id: 'unreadable-recipe' },
    ]);
  });

  test("stops nothing if it is another program's", async () => {
    const files = { ...beside('deploy.yaml', 'kind: Deployment'), 'compose.yml': 'services: [' };
    expect((await convert(files, undefined, { task: 'classify' })).recipe).toEqual({ version: 1, task: 'classify' });
  });
});

describe('a second conversion', () => {
  test.each([
    ['that fits', PETS],
    ['of another model', YAML.textDetector],
    ['that is broken', 'PreProcess: ['],
  ])('keeps the recipe beside a file %s', async (_, text) => {
    const source = { 'model.onnx': models.classifier(2), 'inference.yml': PETS };
    const first = await convert(source, undefined, { labels: ['mine', 'yours'] });
    const second = await convert({ ...first.files, 'inference.yml': text }, undefined, { precision: 'f16' });
    expect([second.recipe, second.notes]).toEqual([first.recipe, ['info unused-recipe']]);
    expect(second.recipe.labels).toEqual(['mine', 'yours']);
  });

  test('adds steps to a model that carries only labels', async () => {
    const { files } = await convert({ 'm.onnx': models.classifier(2) }, undefined, { labels: ['mine', 'yours'] });
    const { recipe } = await convert({ ...files, 'inference.yml': PETS });
    expect(recipe).toMatchObject({ task: 'classify', file: 'inference.yml', labels: ['mine', 'yours'] });
  });

  test('remembers the inputs that the first one fixed', async () => {
    const model = onnxFile({
      inputs: { x: { shape: [1, 3, 2, 2] }, im_shape: { shape: [1, 2] }, scale_factor: { shape: [1, 2] } },
      outputs: { y: {} },
      nodes: [['Sum', ['x', 'im_shape', 'scale_factor'], 'y']],
    });
    const { files } = await convert({ 'm.onnx': model }, undefined, { inputValues: { im_shape: [64, 64] } });
    const { recipe } = await convert(files, undefined, { inputValues: { scale_factor: [1, 1] } });
    expect(recipe.fixedInputs).toEqual({ im_shape: [64, 64], scale_factor: [1, 1] });
  });
});

describe('a cut', () => {
  const pets = { 'model.onnx': models.classifier(2), 'inference.yml': PETS };
  const things = (background) => ({ ...models.detector(2, background), 'infer_cfg.yml': YAML.detector(['a', 'b']) });

  test.each([
    ['before the softmax', pets, ['logits']],
    ['that puts other scores first', pets, ['logits', 'y']],
    ['before the sigmoid', { 'model.onnx': models.textDetector(), 'inference.yml': YAML.textDetector }, ['planes']],
    ["before a detector's sigmoid", things(), ['boxes', 'logits']],
    ['that bares the background', things(0), ['boxes', 'scores']],
  ])('%s leaves only the steps', async (_, files, outputs) => {
    const { recipe, notes } = await convert(files, undefined, { outputs });
    expect([Object.keys(recipe).sort(), notes]).toEqual([['file', 'steps', 'version'], ['warning recipe-dropped']]);
  });

  test('does the same to a recipe that the model carries', async () => {
    const { recipe } = await convert((await convert(pets)).files, undefined, { outputs: ['logits'] });
    expect(recipe).toEqual({ version: 1, file: 'inference.yml', steps: [] });
  });

  test.each([
    ['at the same values', pets, ['scores'], 'classify'],
    ['that adds an output', pets, ['y', 'pooled'], 'classify'],
    ['before the suppression', things(), ['boxes', 'scores'], 'detect'],
    [
      'before a mask is chosen',
      { 'model.onnx': models.segmenter(2), 'deploy.yaml': YAML.segmenter },
      ['planes'],
      'segment',
    ],
  ])('%s keeps the recipe', async (_, files, outputs, task) => {
    expect(await convert(files, undefined, { outputs })).toMatchObject({ recipe: { task }, notes: [] });
  });

  test("takes a recognizer's characters away, though it has no task", async () => {
    const { files } = await convert({ 'm.onnx': models.recognizer(4) }, undefined, { labels: ['a', 'b'] });
    expect((await convert(files, undefined, { outputs: ['logits'] })).recipe).toEqual({ version: 1 });
  });

  test('keeps the recipe if the task is named', async () => {
    const { recipe } = await convert(pets, undefined, { outputs: ['logits'], task: 'classify' });
    expect(recipe).toMatchObject({ task: 'classify', labels: ['cat', 'dog'] });
  });
});

test('the options and the files may change once the call has returned', async () => {
  const [labels, model] = [['cat', 'dog'], Buffer.from(models.classifier(2))];
  const call = convert({ 'm.onnx': model }, undefined, { labels });
  labels.pop();
  model.fill(0);
  expect((await call).recipe.labels).toEqual(['cat', 'dog']);
});
