// The @paddlejs-models packages, as published, each with a tiny model of its kind. All but humanseg bundle an old runtime.
const { check, evaluate, optimize } = require('../../dist/node.cjs');
const { ModelBuilder, TOLERANCE, difference, errorsOf, modelOf } = require('../support/index.cjs');
const { openRuntime } = require('../support/runtime.cjs');

let runtime;
beforeAll(async () => (runtime = await openRuntime()));
afterAll(() => runtime.close());

const GREY = 200;
const IMAGENET = { mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225] };
const HALVES = { mean: [0.5, 0.5, 0.5], std: [0.5, 0.5, 0.5] };

/** Paddle's answer to a grey picture. */
async function answerOf(input, { mean, std }) {
  const { fh, fw } = input.model.feedShape;
  const sample = mean.flatMap((each, channel) => Array(fh * fw).fill((GREY / 255 - each) / std[channel]));
  return (await evaluate(input, { sample })).outputs[0].data;
}

/** Optimizes the models, and calls `act(package, picture)` in a page that has them in folders of these names. */
async function useInPackage(name, models, options, act) {
  const folders = {};
  for (const [folder, input] of Object.entries(models)) folders[folder] = (await optimize(input, options)).files;
  const { errors, ...used } = await runtime.runPackage(name, folders, act, { side: 80, grey: GREY });
  expect(errors).toEqual([]);
  return used;
}

const biased = (b, x, channels) => b.op('elementwise_add', { X: x, Y: b.weight([channels]) }, { axis: 1 });
const pooled = (b, x) => b.op('pool2d', x, { pooling_type: 'avg', global_pooling: true, ksize: [1, 1] });

/** A block of MobileNetV3, with 8 channels. */
function backbone(b) {
  const x = b.op('hard_swish', biased(b, b.conv(b.input, 3, 8), 8));
  const wide = b.op('hard_swish', b.conv(b.conv(x, 8, 4, 1), 4, 8, 1));
  const gate = b.op('hard_sigmoid', b.conv(pooled(b, wide), 8, 8, 1));
  return b.op('elementwise_add', { X: b.op('elementwise_mul', { X: wide, Y: gate }), Y: x });
}

/** Its map has this side, and says that all of the picture is text. */
function textDetector(side) {
  const b = new ModelBuilder([1, 3, 16, 16]);
  const enlarged = (Input, from, to) =>
    biased(b, b.op('conv2d_transpose', { Input, Filter: b.weight([from, to, 2, 2]) }, { strides: [2, 2] }), to);
  const head = enlarged(b.op('relu', enlarged(backbone(b), 8, 4)), 4, 1);
  const map = b.op('scale', b.op('tanh', b.op('scale', head, { scale: 0.1 })), { scale: 0.1, bias: 0.85 });
  return b.finish(b.op('nearest_interp_v2', map, { out_h: side, out_w: side, align_corners: false }));
}

function textRecognizer() {
  const b = new ModelBuilder([1, 3, 32, 32]);
  const columns = b.op('pool2d', backbone(b), { pooling_type: 'max', ksize: [32, 8], strides: [32, 8] });
  const steps = b.op('reshape2', b.op('transpose2', columns, { axis: [3, 0, 2, 1] }), { shape: [4, 1, 8] });
  const zero = b.weight([2, 1, 3], () => 0);
  const WeightList = [[12, 8], [12, 3], [12, 8], [12, 3], [12], [12], [12], [12]].map((shape) => b.weight(shape));
  const states = b.op(
    'rnn',
    { Input: b.op('layer_norm', steps, { begin_norm_axis: 2 }), PreState: [zero, zero], WeightList },
    { mode: 'LSTM', hidden_size: 3, is_bidirec: true },
  );
  const logits = b.op('matmul_v2', {
    X: b.op('reshape2', states, { shape: [1, 4, 6] }),
    Y: b.weight([6, 6625], (random) => 5 * random),
  });
  return b.finish(b.op('softmax', logits, { axis: 2 }));
}

function classifier(features) {
  const b = new ModelBuilder([1, 3, 8, 8]);
  const inputs = { Input: pooled(b, features(b)), W: b.weight([8, 1000]), Bias: b.weight([1000]) };
  return b.finish(b.op('softmax', b.op('fc', inputs, { in_num_col_dims: 1 }), { axis: 1 }));
}

function faceDetector(classes) {
  const b = new ModelBuilder([1, 3, 32, 32]);
  const map = b.op('pool2d', backbone(b), { pooling_type: 'avg', ksize: [16, 16], strides: [16, 16] });
  const rows = (width) =>
    b.op(
      'reshape2',
      b.op('transpose2', b.op('tanh', b.op('scale', b.conv(map, 8, width), { scale: 0.2 })), { axis: [0, 2, 3, 1] }),
      { shape: [1, 4, width] },
    );
  const [PriorBox, PriorBoxVar] = b
    .multi('prior_box', { Input: map, Image: b.input }, { min_sizes: [8], aspect_ratios: [1] }, [undefined, undefined])
    .map((priors) => b.op('reshape2', priors, { shape: [4, 4] }));
  const BBoxes = b.op('box_coder', { TargetBox: rows(4), PriorBox, PriorBoxVar }, { code_type: 'decode_center_size' });
  const Scores = b.op('transpose2', b.op('softmax', rows(classes), { axis: 2 }), { axis: [0, 2, 1] });
  return b.finish(b.op('multiclass_nms', { BBoxes, Scores }, { score_threshold: 0.01 }));
}

test('ocr finds a box and reads it', async () => {
  const models = { det: textDetector(16), rec: textRecognizer() };
  const { answer, outputs } = await useInPackage('ocr', models, { oldRuntime: true }, async ({ ocr }, picture) => {
    await ocr.init(`${location.origin}/det/`, `${location.origin}/rec/`);
    return ocr.recognize(picture);
  });
  expect(answer.text).toEqual([expect.stringMatching(/./)]);
  // The first two outputs are those of warming up.
  expect(difference(await answerOf(models.det, IMAGENET), outputs[2])).toBeLessThan(TOLERANCE);
  expect(difference(await answerOf(models.rec, HALVES), outputs[3])).toBeLessThan(TOLERANCE);
});

test('ocrdet finds a box', async () => {
  const det = textDetector(960);
  const { answer, outputs } = await useInPackage(
    'ocrdet',
    { det },
    { oldRuntime: true },
    async ({ ocrdetection }, picture) => {
      // Its model's address is fixed.
      window.env.set('fetch', async (url, { type }) => {
        const response = await fetch(`/det/${url.split('/').pop()}`);
        return type === 'arrayBuffer' ? response.arrayBuffer() : response.json();
      });
      await ocrdetection.load();
      return ocrdetection.detect(picture);
    },
  );
  expect(answer).toHaveLength(1);
  expect(difference(await answerOf(det, IMAGENET), outputs[1])).toBeLessThan(TOLERANCE);
});

test.each([
  ['hard swish, given the option', backbone, { oldRuntime: true }],
  [
    'relu6, as it is written by default',
    (b) => b.op('relu6', b.conv(b.conv(b.conv(b.input, 3, 8), 8, 4, 1), 4, 8, 1)),
    {},
  ],
])('mobilenet classifies with %s', async (_, features, options) => {
  const model = classifier(features);
  const { answer, outputs } = await useInPackage('mobilenet', { model }, options, async ({ mobilenet }, picture) => {
    const settings = { path: `${location.origin}/model/`, mean: [0.5, 0.5, 0.5], std: [0.5, 0.5, 0.5] };
    await mobilenet.load(settings, [...Array(1000).keys()]);
    return mobilenet.classify(picture);
  });
  const expected = await answerOf(model, HALVES);
  expect(difference(expected, outputs[1])).toBeLessThan(TOLERANCE);
  expect(answer).toBe(expected.indexOf(Math.max(...expected)));
});

test('humanseg needs no option', async () => {
  const b = new ModelBuilder([1, 3, 8, 12]);
  const model = b.finish(b.op('softmax', b.conv(backbone(b), 8, 2), { axis: 1 }));
  const { answer } = await useInPackage('humanseg', { ppsegv2_new: model }, {}, async ({ humanseg }, picture) => {
    await humanseg.load();
    const canvas = Object.assign(document.createElement('canvas'), { width: 12, height: 8 });
    canvas.getContext('2d').drawImage(picture, 0, 0);
    return humanseg.getGrayValue(canvas);
  });
  expect(difference(await answerOf(model, HALVES), answer.data)).toBeLessThan(TOLERANCE);
});

test('facedetect gives the rows of Paddle', async () => {
  const model = faceDetector(2);
  const { answer } = await useInPackage(
    'facedetect',
    { model },
    { oldRuntime: true },
    async ({ facedetect }, picture) => {
      const detector = new facedetect.FaceDetector({
        modelPath: `${location.origin}/model/`,
        mean: [0.5, 0.5, 0.5],
        feedShape: { fw: 32, fh: 32 },
      });
      await detector.init();
      return detector.detect(picture, { threshold: 0 });
    },
  );
  const rows = answer.flatMap(({ confidence, left, top, width, height }) => [
    1,
    confidence,
    left,
    top,
    left + width,
    top + height,
  ]);
  expect(answer).toHaveLength(4);
  expect(difference(await answerOf(model, HALVES), rows)).toBeLessThan(TOLERANCE);
});

test('a detector of several classes is refused, as the old runtime can lose its boxes', async () => {
  expect(await errorsOf(optimize(faceDetector(3), { oldRuntime: true }))).toMatchObject([
    { id: 'unsupported-op', message: expect.stringMatching(/if one class has none/) },
  ]);
});

test.each([
  ['two activations', (b, x) => b.op('tanh', x), /only the last/],
  ['a hard swish', (b, x) => b.op('hard_swish', x), /cannot fuse/],
  ['a hard swish that can be packed', (b, x) => b.op('hard_swish', b.conv(b.op('relu', x), 4, 4, 1)), /act_type/],
  [
    'a transposed convolution',
    (b, x) => biased(b, b.op('conv2d_transpose', { Input: x, Filter: b.weight([4, 2, 2, 2]) }), 2),
    /Bias/,
  ],
  ['a tall factor', (b, x) => b.op('elementwise_mul', { X: b.op('relu', x), Y: b.weight([6, 1]) }), /texture of Y/],
])('check tells that the usual output with %s does not suit the old runtime', async (_, build, message) => {
  const { files } = await optimize(modelOf(build));
  const { diagnostics } = await check({ files }, { oldRuntime: true });
  expect(diagnostics).toMatchObject([{ message: expect.stringMatching(message), fixable: true }]);
  expect(
    (await check({ files: (await optimize({ files }, { oldRuntime: true })).files }, { oldRuntime: true })).ok,
  ).toBe(true);
});
