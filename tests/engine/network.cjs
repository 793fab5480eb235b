// A small network with a step of each kind that threads share, and with layers that gain from int8.
const { weight, xToY } = require('../support/onnx-model.cjs');
const { randomTensor } = require('../support/paddle-weights.cjs');

/** A weight that keeps the size of what it multiplies. */
function evenWeight(depth, ...shape) {
  const tensor = weight(...shape);
  return { ...tensor, data: tensor.data.map((value) => value / Math.sqrt(depth)) };
}

const network = xToY(
  [1, 3, 'height', 'width'],
  [
    ['Conv', ['x', evenWeight(9, 32, 3, 3, 3), weight(32)], 'a', { pads: [1, 1, 1, 1] }],
    ['Relu', 'a', 'b'],
    ['Conv', ['b', evenWeight(96, 64, 32, 3, 3)], 'c', { pads: [1, 1, 1, 1] }],
    ['Conv', ['c', evenWeight(3, 64, 1, 3, 3)], 'd', { group: 64, strides: [2, 2] }],
    ['Conv', ['d', evenWeight(20, 96, 64, 1, 1), weight(96)], 'e'],
    ['Tanh', 'e', 'f'],
    ['MaxPool', 'f', 'g', { kernel_shape: [2, 2] }],
    ['Transpose', 'g', 'h', { perm: [0, 2, 3, 1] }],
    ['MatMul', ['h', evenWeight(32, 96, 50)], 'y'],
  ],
);

const pictureOf = (height, width, seed = 1) => {
  const { shape, data } = randomTensor([1, 3, height, width], seed);
  return { shape, data: Array.from(data) };
};

module.exports = { network, pictureOf };
