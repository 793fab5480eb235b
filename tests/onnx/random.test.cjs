// Random graphs through ONNX Runtime. ONNX_GRAPHS=2000 runs more of them.
const { TOLERANCE, seededRandom } = require('../support/index.cjs');
const { expectAgreement } = require('../support/onnx-runtime.cjs');
const { DTYPES } = require('../support/paddle-weights.cjs');
const { randomGraph } = require('../support/random-graph.cjs');

const SEEDS = [...Array(Number(process.env.ONNX_GRAPHS ?? 150)).keys()];

/** Adds a scale and a fill of integers to the model, and gives the names of all its outputs. */
function addIntegerOutputs({ ops }, seed) {
  const random = seededRandom(seed);
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const outputs = (ops.find(({ type }) => type === 'connect') ?? ops.at(-1)).inputs.X;
  const add = (type, x, attrs) => {
    const name = `whole_${ops.length}`;
    ops.splice(-1, 0, { type, inputs: { X: [x] }, outputs: { Out: [name] }, attrs });
    return name;
  };
  const scaled = (x) =>
    add('scale', x, {
      scale: pick([1, -1, 0.5, 2.7, 40]),
      bias: pick([0, 0.9, -3.5, 100]),
      bias_after_scale: pick([true, false]),
    });
  const dtype = DTYPES[pick(['int64', 'int32', 'int16', 'int8', 'uint8'])].code;
  const whole = add('cast', add('scale', 'image', { scale: 64 }), { out_dtype: dtype });
  const fill = add('fill_any_like', outputs[0], { dtype, value: pick([0, 1, 7.5, 100]) });
  return [...new Set(outputs), scaled(scaled(whole)), scaled(fill), add('fill_zeros_like', whole, {})];
}

test.each(SEEDS)('graph %i agrees with the evaluator at the lowest, default and highest opset', async (seed) => {
  const { input, inputShape } = await randomGraph(seed);
  const outputs = addIntegerOutputs(input.model, seed);
  await expectAgreement(input, { shapes: [inputShape], opsets: [11, 17, 19], outputs, tolerance: TOLERANCE });
});
