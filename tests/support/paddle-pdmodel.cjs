// Writes small models in the protobuf format of Paddle 1 and 2.
const { field } = require('./paddle-protobuf.cjs');
const { combinedFile, tensorDesc } = require('./paddle-weights.cjs');

// Besides plain values: { tensor } and { tensors } for an attribute that others compute, and { scalars }.
function attribute([name, value]) {
  const encoded = (kind, ...fields) => field.bytes(4, field.bytes(1, name), field.int(2, kind), ...fields);
  const each = (values, write, number) => values.map((item) => write(number, item));
  if (typeof value === 'boolean') return encoded(6, field.int(10, value));
  if (typeof value === 'string') return encoded(2, field.bytes(5, value));
  if (typeof value === 'number') {
    return Number.isInteger(value) ? encoded(0, field.int(3, value)) : encoded(1, field.float(4, value));
  }
  if (value.tensor) return encoded(13, field.bytes(17, value.tensor));
  if (value.tensors) return encoded(14, each(value.tensors, field.bytes, 18));
  if (value.scalars) {
    const scalars = value.scalars.map((real) => [field.int(1, 3), field.double(4, real)]);
    return encoded(17, each(scalars, field.bytes, 21));
  }
  return value.every(Number.isInteger)
    ? encoded(3, each(value, field.int, 6))
    : encoded(4, each(value, field.float, 7));
}

function operator([type, inputs, outputs, attrs = {}]) {
  const slots = (number, named) =>
    Object.entries(named).map(([slot, tensors]) =>
      field.bytes(
        number,
        field.bytes(1, slot),
        [tensors].flat().map((tensor) => field.bytes(2, tensor)),
      ),
    );
  const results = typeof outputs === 'string' ? { Out: outputs } : outputs;
  return field.bytes(
    4,
    slots(1, inputs),
    slots(2, results),
    field.bytes(3, type),
    Object.entries(attrs).map(attribute),
  );
}

const DENSE = 7;
const FEED_LIST = 9;

function variable(name, tensor, persistable) {
  const type = tensor
    ? [field.int(1, DENSE), field.bytes(3, field.bytes(1, tensorDesc(tensor)))]
    : field.int(1, FEED_LIST);
  return field.bytes(3, field.bytes(1, name), field.bytes(2, type), field.int(3, persistable));
}

/**
 * `inputs`, `weights` and `types` (of other tensors) map names to tensors. An op is [type, inputs, outputs, attrs].
 * Feeds and fetches are written last to first, as Paddle's are, so only `col` gives their order.
 * `blocks` lists the ops of blocks 1, 2 and so on, which an op names by its attribute `sub_block`.
 */
function pdmodel({ inputs = {}, weights = {}, types = {}, ops, outputs = [], blocks = [], version }) {
  const feeds = Object.keys(inputs).map((name, col) => ['feed', { X: 'feed' }, name, { col }]);
  const fetches = outputs.map((name, col) => ['fetch', { X: name }, 'fetch', { col }]);
  const main = field.bytes(
    1,
    field.int(1, 0),
    field.int(2, -1),
    variable('feed', null, true),
    Object.entries({ ...inputs, ...types }).map(([name, tensor]) => variable(name, tensor, false)),
    Object.entries(weights).map(([name, tensor]) => variable(name, tensor, true)),
    [...feeds.reverse(), ...ops, ...fetches.reverse()].map(operator),
  );
  const bodies = blocks.map((body, i) => field.bytes(1, field.int(1, i + 1), field.int(2, 0), body.map(operator)));
  return Buffer.concat([main, ...bodies, ...(version ? [field.bytes(4, field.int(1, version))] : [])]);
}

const pdmodelFiles = (model) => ({
  'inference.pdmodel': pdmodel(model),
  'inference.pdiparams': combinedFile(model.weights ?? {}),
});

module.exports = { pdmodel, pdmodelFiles };
