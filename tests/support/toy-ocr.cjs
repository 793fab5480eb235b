// OCR in miniature. A line of "text" is a black bar with red, green and blue blocks, which read as R, G and B.
const { ModelBuilder } = require('./model.cjs');

const CHARACTERS = [...'RGB'];
const COLORS = { R: [255, 0, 0], G: [0, 255, 0], B: [0, 0, 255] };
const [PITCH, THICKNESS] = [16, 12];

/** Weighs the input's blue, green and red for each class. */
function mixed(builder, x, weights, biases) {
  const filter = builder.weight([biases.length, 3, 1, 1], weights.flat());
  const sums = builder.op(
    'conv2d',
    { Input: x, Filter: filter },
    { strides: [1, 1], paddings: [0, 0], dilations: [1, 1], groups: 1 },
  );
  return builder.op('elementwise_add', { X: sums, Y: builder.weight([biases.length], biases) }, { axis: 1 });
}

const columns = (builder, width) =>
  builder.op('pool2d', builder.input, {
    pooling_type: 'avg',
    ksize: [48, width],
    strides: [48, width],
    paddings: [0, 0],
  });

/** Marks all that is not white. */
function detector(height, width) {
  const builder = new ModelBuilder([1, 3, height, width]);
  return builder.finish(builder.op('sigmoid', mixed(builder, builder.input, [[-1, -1, -1]], [3])));
}

function recognizer() {
  const builder = new ModelBuilder([1, 3, 48, 320]);
  const weights = [
    [0, 0, 0],
    [-10, -10, 20],
    [-10, 20, -10],
    [20, -10, -10],
  ];
  const scores = builder.op('reshape2', mixed(builder, columns(builder, 8), weights, [6, 0, 0, 0]), {
    shape: [1, 4, 40],
  });
  return builder.finish(builder.op('softmax', builder.op('transpose2', scores, { axis: [0, 2, 1] }), { axis: 2 }));
}

/** A line is upright if it has more red in its first half. It has to fill the width. */
function classifier() {
  const builder = new ModelBuilder([1, 3, 48, 192]);
  const red = mixed(builder, columns(builder, 96), [[0, 0, 200]], [0]);
  return builder.finish(builder.op('softmax', builder.op('reshape2', red, { shape: [1, 2] }), { axis: 1 }));
}

/** Each line is `[text, x, y, degrees, zoom]`, with its center and its turn to the right. */
function pageOf(width, height, lines) {
  const data = new Uint8ClampedArray(width * height * 4).fill(255);
  for (const [text, centerX, centerY, degrees = 0, zoom = 1] of lines) {
    const [cos, sin] = [Math.cos, Math.sin].map((of) => of((degrees * Math.PI) / 180) / zoom);
    const reach = Math.ceil(zoom * (THICKNESS + Math.abs(sin) * zoom * text.length * PITCH));
    const [first, end] = [Math.max(Math.floor(centerY) - reach, 0), Math.min(Math.floor(centerY) + reach, height)];
    for (let i = first * width; i < end * width; i++) {
      const dx = (i % width) - centerX + 0.5;
      const dy = ((i / width) | 0) - centerY + 0.5;
      const [place, across] = [(dx * cos + dy * sin) / PITCH + text.length / 2, dy * cos - dx * sin];
      if (place < 0 || place >= text.length || across * across > (THICKNESS / 2) ** 2) continue;
      data.set(Math.abs((place % 1) - 0.5) < 0.22 ? COLORS[text[Math.floor(place)]] : [0, 0, 0], i * 4);
    }
  }
  return { width, height, data };
}

module.exports = { CHARACTERS, classifier, detector, pageOf, recognizer };
