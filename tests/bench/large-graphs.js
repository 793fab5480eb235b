// Models of any number of ops, in each format that we read. Each function gives the files.
import { optimize } from 'paddlejs-opt';
import support from '../support/index.cjs';
import pdmodelSupport from '../support/paddle-pdmodel.cjs';
import pirSupport from '../support/paddle-pir.cjs';

const { ModelBuilder, filesOf } = support;
const IMAGE = [1, 3, 6, 8];
const TYPE = { shape: IMAGE };

export const repeated = (count, step, first) => Array.from({ length: count }).reduce(step, first);

const inPaddleJs = (build) => (ops) => {
  const builder = new ModelBuilder(IMAGE);
  return filesOf(builder.finish(build(builder, ops)));
};

const inPir = (build) => (ops) => {
  const pir = new pirSupport.Pir();
  return pir.files(build(pir, pir.input('x', TYPE), ops));
};

const activation = (index) => ['sigmoid', 'relu'][index % 2];

function pdmodelChain(ops) {
  return pdmodelSupport.pdmodelFiles({
    inputs: { x0: TYPE },
    ops: Array.from({ length: ops }, (_, i) => [activation(i), { X: `x${i}` }, { Out: `x${i + 1}` }]),
    outputs: [`x${ops}`],
  });
}

function reshapedByItsOwnSize(b, x) {
  const shape = b.op('shape', { Input: x }, {}, [4]);
  const size = b.op('slice', { Input: shape }, { axes: [0], starts: [0], ends: [4] }, [4]);
  return b.op('sigmoid', b.op('reshape2', { X: x, Shape: size }, {}, IMAGE), {}, IMAGE);
}

export const LARGE_GRAPHS = {
  'a Paddle.js chain': inPaddleJs((b, ops) =>
    repeated(
      ops,
      (x, _, i) => b.op(['sigmoid', 'scale', 'relu', 'assign'][i % 4], x, i % 4 === 1 ? { scale: 2 } : {}, IMAGE),
      b.input,
    ),
  ),
  'a wide Paddle.js fan-out': inPaddleJs((b, ops) =>
    repeated(
      ops / 2,
      (X, _, i) => b.op('elementwise_add', { X, Y: b.op('scale', b.input, { scale: i + 2 }, IMAGE) }, {}, IMAGE),
      b.input,
    ),
  ),
  'many Paddle.js size tensors': inPaddleJs((b, ops) => repeated(ops / 4, (x) => reshapedByItsOwnSize(b, x), b.input)),
  'a `.pdmodel` chain': pdmodelChain,
  'a PIR chain': inPir((pir, input, ops) => repeated(ops, (x, _, i) => pir.op(activation(i), [x], {}, TYPE), input)),
  'many PIR branches': inPir((pir, input, ops) => {
    const condition = pir.number(1, 'bool');
    const ways = (x) => [0, 1].map((way) => () => pir.op(activation(way), [x], {}, TYPE));
    return repeated(ops / 5, (x) => pir.branch(condition, TYPE, ...ways(x)), input);
  }),
  'an ONNX chain': async (ops) => (await optimize({ files: pdmodelChain(ops) }, { format: 'onnx' })).files,
};
