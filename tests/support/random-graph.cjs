// Seeded random graphs of valid Paddle ops, with every shape recorded.
const { inspect } = require('../../dist/node.cjs');
const { ModelBuilder, countOf, seededRandom } = require('./model.cjs');
const { STEPS } = require('./random-ops.cjs');

class Dice {
  constructor(seed) {
    this.real = seededRandom(seed);
  }

  int = (low, high) => low + Math.floor(this.real() * (high - low + 1));
  chance = (share = 0.5) => this.real() < share;
  pick = (choices) => choices[this.int(0, choices.length - 1)];
  list = (length, make) => Array.from({ length }, (_, index) => make(index));
  shuffled = (items) =>
    items
      .map((item) => [this.real(), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);
  /** Sometimes counted from the end. */
  spelled = (axis, rank) => (this.chance(0.3) ? axis - rank : axis);
}

const LARGEST_TENSOR = 6000;

/** Why a result of this shape is of no use in a graph. */
function flawOf(shape) {
  if (shape.length === 0 || shape.length > 6) return `unusable: rank ${shape.length}`;
  return countOf(shape) > 0 && countOf(shape) <= LARGEST_TENSOR ? undefined : `unusable: ${countOf(shape)} values`;
}

/**
 * `only` limits the steps, by their names in random-ops.cjs. Gives the `input` for the library, its `inputShape`, the
 * names of its `steps`, and why each of the `dropped` steps was taken out again.
 */
async function randomGraph(seed, { length = 5, only = Object.keys(STEPS) } = {}) {
  const dice = new Dice(seed);
  const builder = new ModelBuilder([1, dice.pick([1, 3, 4]), dice.int(2, 9), dice.int(2, 9)]);
  const tensors = [{ name: builder.input, shape: builder.inputShape }];
  const [steps, dropped] = [[], []];
  // The optimizer's shape rules say what an op gives, or that the dice have asked for nonsense.
  const shapeOf = async (name) => (await inspect(builder.finish(name))).outputs[0].shape;

  for (let wanted = dice.int(1, length), tries = 0; steps.length < wanted && tries < 20 * length; tries++) {
    const step = dice.pick(only);
    const x = tensors.at(-1);
    const alike = dice.pick(tensors.filter(({ shape }) => shape.join() === x.shape.join())).name;
    const first = builder.ops.length;
    const name = STEPS[step]({ builder, dice, x: x.name, shape: x.shape, rank: x.shape.length, alike });
    // A step gives nothing if it does not apply to this shape.
    const shape = name && (await shapeOf(name).catch((error) => error));
    const flaw = shape && (shape instanceof Error ? shape.message : flawOf(shape));
    if (flaw) dropped.push(`${step}: ${flaw}`);
    if (!shape || flaw) {
      builder.ops.length = first;
      continue;
    }
    for (const result of builder.ops.slice(first).flatMap(({ outputs }) => Object.values(outputs).flat())) {
      builder.vars[result] = {
        name: result,
        shape: result === name ? shape : await shapeOf(result),
        persistable: false,
      };
    }
    tensors.push({ name, shape });
    steps.push(step);
  }
  const extra = tensors.length > 2 && dice.chance(0.15) ? [dice.pick(tensors.slice(1, -1)).name] : [];
  return { input: builder.finish(tensors.at(-1).name, ...extra), steps, dropped, inputShape: builder.inputShape };
}

module.exports = { randomGraph };
