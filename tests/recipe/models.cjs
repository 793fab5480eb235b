// The smallest model of each kind, and a toolkit's file for it.
const { ints, onnxFile, weight, xToY } = require('../support/onnx-model.cjs');
const { pdmodelFiles } = require('../support/paddle-pdmodel.cjs');

const PICTURE = ['n', 3, 8, 8];
const planes = (count) => ['Conv', ['x', weight(count, 3, 1, 1)], 'planes'];

const classifier = (classes) =>
  xToY(PICTURE, [
    planes(classes),
    ['GlobalAveragePool', 'planes', 'pooled'],
    ['Flatten', 'pooled', 'logits'],
    ['Softmax', 'logits', 'scores'],
    ['Identity', 'scores', 'y'],
  ]);

const recognizer = (classes) =>
  xToY(PICTURE, [
    planes(classes),
    ['ReduceMean', 'planes', 'columns', { axes: [2], keepdims: 0 }],
    ['Transpose', 'columns', 'logits', { perm: [0, 2, 1] }],
    ['Softmax', 'logits', 'y'],
  ]);

const textDetector = () => xToY(PICTURE, [planes(1), ['Sigmoid', 'planes', 'y']]);
const scoringSegmenter = (classes) => xToY(PICTURE, [planes(classes), ['Softmax', 'planes', 'y', { axis: 1 }]]);

const segmenter = (classes) =>
  onnxFile({
    inputs: { x: { shape: PICTURE } },
    outputs: { y: { dtype: 'int64' } },
    nodes: [planes(classes), ['ArgMax', 'planes', 'y', { axis: 1, keepdims: 0 }]],
  });

const rawDetector = (classes) =>
  onnxFile({
    inputs: { x: { shape: [1, 3, 8, 8] } },
    outputs: { boxes: {}, scores: {} },
    nodes: [
      planes(classes),
      ['Reshape', ['planes', ints(1, classes, 64)], 'scores'],
      ['Conv', ['x', weight(4, 3, 1, 1)], 'corners'],
      ['Reshape', ['corners', ints(1, 64, 4)], 'boxes'],
    ],
  });

/** DETR's end: the best of all queries and classes. */
const rankingDetector = (classes) =>
  xToY(
    [1, 3, 8, 8],
    [
      planes(classes),
      ['Reshape', ['planes', ints(1, 64, classes)], 'logits'],
      ['Sigmoid', 'logits', 'scores'],
      ['Flatten', 'scores', 'all'],
      ['TopK', ['all', ints(12)], ['best', 'places']],
      ['Reshape', ['best', ints(2, 6)], 'y'],
    ],
  );

/** Paddle's files of a detector that ends in a suppression. */
function detector(classes, background = -1) {
  const limits = { score_threshold: 0.1, nms_top_k: 9, keep_top_k: 9, nms_threshold: 0.5 };
  return pdmodelFiles({
    inputs: { x: { shape: [1, 3, 8, 8] } },
    weights: { u: weight(4, 3, 1, 1), w: weight(classes, 3, 1, 1) },
    ops: [
      ['conv2d', { Input: 'x', Filter: 'u' }, { Output: 'corners' }],
      ['conv2d', { Input: 'x', Filter: 'w' }, { Output: 'planes' }],
      ['reshape2', { X: 'corners' }, 'boxes', { shape: [1, 64, 4] }],
      ['reshape2', { X: 'planes' }, 'logits', { shape: [1, classes, 64] }],
      ['sigmoid', { X: 'logits' }, 'scores'],
      ['multiclass_nms', { BBoxes: 'boxes', Scores: 'scores' }, 'rows', { ...limits, background_label: background }],
    ],
    outputs: ['rows'],
  });
}

const stepsThen = (decoder) =>
  `PreProcess:\n  transform_ops:\n  - ToCHWImage:\nPostProcess: ${JSON.stringify(decoder)}\n`;

const YAML = {
  classifier: (labels) => stepsThen({ Topk: { label_list: labels } }),
  recognizer: (characters) => stepsThen({ name: 'CTCLabelDecode', character_dict: characters }),
  textDetector: stepsThen({ name: 'DBPostProcess' }),
  detector: (labels) => `Preprocess: []\nlabel_list: ${JSON.stringify(labels)}\n`,
  segmenter: 'Deploy: {model: model.pdmodel, transforms: [{type: Normalize}]}\n',
};

module.exports = {
  YAML,
  classifier,
  detector,
  rankingDetector,
  rawDetector,
  recognizer,
  scoringSegmenter,
  segmenter,
  textDetector,
};
